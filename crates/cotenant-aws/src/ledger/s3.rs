//! The ledger as an object in S3, replaced by conditional writes.

use aws_sdk_s3::Client;

use super::{LARGEST_LEDGER, Problem, Replaced, Stored};
use crate::s3::Bucket;

pub(super) struct LedgerObject {
    pub(super) bucket: Bucket,
    pub(super) key: String,
}

impl LedgerObject {
    pub(super) async fn read(&self) -> Result<Option<Stored>, Problem> {
        let object = self.bucket.get(&self.key, LARGEST_LEDGER).await.map_err(Problem::S3)?;
        Ok(object.map(|object| Stored { bytes: object.bytes, etag: Some(object.etag) }))
    }

    pub(super) async fn replace(&self, read: Option<&Stored>, text: &str) -> Result<Replaced, Problem> {
        let etag = read.and_then(|stored| stored.etag.as_deref());
        if etag == Some("") {
            return Err(Problem::Write("the server gave it no ETag, so another's update could be lost".into()));
        }
        let put = |client: &Client| {
            let put = client.put_object().bucket(self.bucket.name()).key(&self.key).content_type("application/json");
            let put = match etag {
                Some(etag) => put.if_match(etag),
                None => put.if_none_match("*"),
            };
            put.body(text.as_bytes().to_vec().into()).send()
        };
        match self.bucket.call("s3:PutObject", put).await {
            Ok(_) => Ok(Replaced::Yes),
            // The object has changed, is being written right now, or has been deleted.
            Err(error) if matches!(&*error.code, "PreconditionFailed" | "ConditionalRequestConflict" | "NoSuchKey") => {
                Ok(Replaced::Outdated)
            }
            Err(error) => Err(Problem::S3(self.bucket.explain(&self.key, &error))),
        }
    }
}
