//! The ledger as a local file. Readers take no lock, because the file is only ever replaced whole.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::{LARGEST_LEDGER, Problem, Replaced, Stored};

pub(super) struct LedgerFile {
    path: PathBuf,
}

impl LedgerFile {
    pub(super) fn new(path: PathBuf) -> Self {
        // Every link to one ledger must lead to the same lock, and survive the replacement.
        Self { path: path.canonicalize().unwrap_or(path) }
    }

    pub(super) fn read(&self) -> Result<Option<Stored>, Problem> {
        let failed = |error: io::Error| Problem::Read(error.to_string());
        let file = match File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => opened.map_err(failed)?,
        };
        if file.metadata().map_err(failed)?.len() > LARGEST_LEDGER {
            return Err(Problem::TooLarge);
        }
        let mut bytes = Vec::new();
        file.take(LARGEST_LEDGER).read_to_end(&mut bytes).map_err(failed)?;
        Ok(Some(Stored { bytes, etag: None }))
    }

    pub(super) fn replace(&self, read: Option<&Stored>, text: &str) -> Result<Replaced, Problem> {
        let failed = |error: io::Error| Problem::Write(error.to_string());
        let _lock = self.lock().map_err(failed)?;
        if self.read()?.as_ref().map(|stored| &stored.bytes) != read.map(|stored| &stored.bytes) {
            return Ok(Replaced::Outdated);
        }
        self.write(text).map_err(failed)?;
        Ok(Replaced::Yes)
    }

    /// The system lets go of the lock when its holder dies, so a kill leaves nothing to clean up.
    fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(self.folder())?;
        let lock = File::options().create(true).append(true).open(self.path.with_added_extension("lock"))?;
        lock.lock()?;
        Ok(lock)
    }

    fn write(&self, text: &str) -> io::Result<()> {
        // Only the holder of the lock writes here, so one name will do.
        let draft_path = self.path.with_added_extension("new");
        let mut draft = File::create(&draft_path)?;
        if let Ok(existing) = self.path.metadata() {
            draft.set_permissions(existing.permissions())?;
        }
        draft.write_all(text.as_bytes())?;
        draft.sync_all()?;
        fs::rename(draft_path, &self.path)?;
        // The intent must outlast a power cut that the write to AWS outlasts.
        File::open(self.folder())?.sync_all()
    }

    fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }
}
