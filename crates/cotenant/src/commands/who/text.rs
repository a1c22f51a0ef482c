//! `who` for people: a tree for each VPC, or one resource in full.

use std::collections::{BTreeMap, BTreeSet};

use cotenant_core::answers::WhoResource;
use cotenant_core::base::words::{count, list, named};
use cotenant_core::estate::Handle;
use cotenant_core::kinds::{Detail, Kind, Origin};
use cotenant_core::ownership::{ClusterId, Owner, Picture, Status};
use cotenant_core::simulation::Simulator;
use textwrap::core::display_width;

use crate::output::{Page, Tone};

/// More of a type with the same owner and users than this are folded into one row.
const MOST_ALIKE: usize = 6;

struct Row {
    branch: String,
    what: String,
    owner: (Tone, String),
    users: String,
}

pub(super) fn add_trees(page: &mut Page, picture: &Picture, resources: &[Handle], in_full: bool) {
    let estate = &picture.estate;
    let selected: BTreeSet<Handle> = resources.iter().copied().collect();
    let mut places: BTreeMap<_, Vec<Handle>> = BTreeMap::new();
    for &handle in
        resources.iter().filter(|&&handle| estate.parent(handle).is_none_or(|parent| !selected.contains(&parent)))
    {
        let vpc = estate.vpc_of(handle);
        places.entry((vpc.is_none(), vpc, vpc.is_none().then_some(&estate[handle].scope))).or_default().push(handle);
    }
    for ((_, vpc, _), mut members) in places {
        let tree = Tree { picture, selected: &selected, in_full };
        let mut rows = Vec::new();
        let scope = &estate[members[0]].scope;
        let place = if scope.is_unknown() { String::new() } else { format!(" in {scope}") };
        let heading =
            |what| Row { branch: String::new(), what, owner: (Tone::Plain, String::new()), users: String::new() };
        match (members.iter().position(|&member| estate[member].kind() == Kind::Vpc), vpc) {
            (Some(at), _) => {
                let vpc = members.remove(at);
                members.extend(tree.shown_parts(vpc));
                let row = tree.row(String::new(), vpc);
                rows.push(Row { what: row.what + &place, ..row });
            }
            (None, Some(vpc)) => rows.push(heading(format!("VPC {vpc}{place}"))),
            (None, None) => rows.push(heading(format!("Outside any VPC{place}"))),
        }
        members
            .sort_by_cached_key(|&own| (estate[own].kind(), picture.shown_name(own).unwrap_or(&estate[own].id), own));
        tree.add_rows(&mut rows, "", &members);
        add_table(page, &rows);
    }
}

struct Tree<'a> {
    picture: &'a Picture,
    selected: &'a BTreeSet<Handle>,
    in_full: bool,
}

impl Tree<'_> {
    /// Interfaces and root volumes say nothing that their parent does not.
    fn shown_parts(&self, parent: Handle) -> Vec<Handle> {
        let (picture, parts) = (self.picture, self.picture.estate.parts(parent).iter().copied());
        let is_routine = |part: Handle| {
            matches!(picture.estate[part].kind(), Kind::NetworkInterface | Kind::Volume | Kind::NetworkAcl)
                && picture.owner(part) == picture.owner(parent)
        };
        parts.filter(|&part| self.selected.contains(&part) && (self.in_full || !is_routine(part))).collect()
    }

    fn add_rows(&self, rows: &mut Vec<Row>, stem: &str, members: &[Handle]) {
        let picture = self.picture;
        let likeness = |member: Handle| (picture.estate[member].kind(), picture.owner(member), picture.used_by(member));
        let mut alike = std::collections::HashMap::<_, (usize, usize)>::new();
        members.iter().for_each(|&member| alike.entry(likeness(member)).or_default().0 += 1);
        let mut entries = Vec::new();
        for &member in members {
            let (total, seen) = alike.get_mut(&likeness(member)).expect("it was counted");
            *seen += 1;
            if self.in_full || *total <= MOST_ALIKE + 1 || *seen <= MOST_ALIKE {
                entries.push((member, None));
            } else if *seen == MOST_ALIKE + 1 {
                entries.push((member, Some(*total - MOST_ALIKE)));
            }
        }
        for (at, &(member, folded)) in entries.iter().enumerate() {
            let (branch, below) = if at + 1 == entries.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            let row = self.row(format!("{stem}{branch}"), member);
            match folded {
                Some(more) => rows
                    .push(Row {
                        what: format!("… and {more} more {}s", picture.estate[member].kind().noun()), ..row
                    }),
                None => {
                    rows.push(row);
                    self.add_rows(rows, &format!("{stem}{below}"), &self.shown_parts(member));
                }
            }
        }
    }

    fn row(&self, branch: String, handle: Handle) -> Row {
        let (picture, resource) = (self.picture, &self.picture.estate[handle]);
        let what = match (&resource.detail, picture.shown_name(handle)) {
            // The ARN is too long for a row, and `--id` takes the name too.
            (Detail::LoadBalancer(_) | Detail::TargetGroup(_), Some(name)) if !self.in_full => name.to_owned(),
            // The owner's column has the root.
            (_, name) => named(name, if self.in_full { &resource.id } else { resource.id_in_root() }),
        };
        let borrowers = picture.used_by(handle).iter().filter(|&&user| picture.owner(handle) != Owner::Cluster(user));
        let (gone, present): (Vec<&ClusterId>, Vec<_>) =
            borrowers.partition(|&&user| picture[user].status == Status::Absent);
        let gone = match gone[..] {
            [] => None,
            [&only] => Some(format!("{} (absent)", picture[only].name)),
            _ => Some(count(gone.len(), "absent cluster")),
        };
        let users = list(present.iter().map(|&&user| picture[user].name.clone()).chain(gone));
        Row {
            branch,
            what: format!("{} {what}", resource.kind().noun()),
            owner: (owner_tone(picture.owner(handle)), picture.named_owner(handle).to_string()),
            users: if users.is_empty() { users } else { format!("used by {users}") },
        }
    }
}

fn add_table(page: &mut Page, rows: &[Row]) {
    const WIDEST_COLUMN: usize = 76;
    let left = |row: &Row| display_width(&row.branch) + display_width(&row.what);
    // One long name must not push every other row's owner off the screen.
    let column = rows.iter().map(left).filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0) + 2;
    let is_narrow = rows.iter().any(|row| column + display_width(&row.owner.1) > page.table_width());
    page.gap();
    for (at, row) in rows.iter().enumerate() {
        let what = [(Tone::Faint, &*row.branch), (if at == 0 { Tone::Strong } else { Tone::Plain }, &row.what)];
        let (owner, users) = ((row.owner.0, &*row.owner.1), (Tone::Plain, &*row.users));
        let comma = (Tone::Plain, if row.users.is_empty() { "" } else { ", " });
        let padding = " ".repeat(column.saturating_sub(left(row)).max(2));
        let stem = format!("{}  ", row.branch.replace("├─", "│ ").replace("└─", "  "));
        if owner.1.is_empty() {
            page.line(0, &what);
        } else if is_narrow {
            page.line(0, &what);
            page.line(0, &[(Tone::Faint, &stem), owner, comma, users]);
        } else if column + display_width(owner.1) + 2 + display_width(users.1) <= page.table_width()
            || row.users.is_empty()
        {
            page.line(0, &[what[0], what[1], (Tone::Plain, &padding), owner, comma, users]);
        } else {
            page.line(0, &[what[0], what[1], (Tone::Plain, &padding), owner]);
            page.line(0, &[(Tone::Faint, &stem), (Tone::Faint, users.1)]);
        }
    }
}

fn owner_tone(owner: Owner) -> Tone {
    match owner {
        Owner::Contested => Tone::Error,
        Owner::Cluster(_) => Tone::Good,
        Owner::Terraform | Owner::CloudFormation | Owner::Aws => Tone::Note,
        Owner::Unknown => Tone::Faint,
    }
}

pub(super) fn add_clusters(page: &mut Page, picture: &Picture, clusters: &[ClusterId], in_full: bool) {
    page.gap();
    page.line(0, &[(Tone::Strong, if clusters.is_empty() { "No clusters" } else { "Clusters" })]);
    let is_only_a_key =
        |&cluster: &ClusterId| picture[cluster].status == Status::Absent && picture.owned(cluster).next().is_none();
    let (folded, shown): (Vec<ClusterId>, Vec<_>) =
        clusters.iter().partition(|id| !in_full && clusters.len() > 1 && is_only_a_key(id));
    for id in shown {
        let cluster = &picture[id];
        let mut facts = vec![cluster.status.name().to_owned()];
        facts.extend(cluster.installer.map(|installer| installer.name().to_owned()));
        facts.extend((!cluster.vpcs.is_empty()).then(|| format!("in {}", list(&cluster.vpcs))));
        facts.extend((picture.clusters_named(&cluster.name).len() > 1).then(|| cluster.scope.to_string()));
        facts.extend((!cluster.aliases.is_empty()).then(|| format!("also called {}", list(&cluster.aliases))));
        page.labelled(2, (Tone::Strong, &format!("{}:", cluster.name)), &facts.join(", "));
        page.paragraph(4, Tone::Faint, &cluster.evidence.join("; "));
    }
    if !folded.is_empty() {
        let label = format!("{}, known only from tags:", count(folded.len(), "absent cluster"));
        page.labelled(2, (Tone::Strong, &label), &list(folded.iter().map(|&id| &picture[id].name)));
    }
}

pub(super) fn add_details(page: &mut Page, simulator: &Simulator, handle: Handle) {
    let (picture, resource) = (simulator.picture, WhoResource::new(simulator, handle));
    page.gap();
    page.line(0, &[(Tone::Strong, &format!("{} {}", resource.kind.noun(), named(resource.name, resource.id)))]);
    let vpc = resource.vpc.filter(|vpc| *vpc != resource.id).map(str::to_owned);
    let place: Vec<String> =
        vpc.into_iter().chain((!resource.scope.is_unknown()).then(|| resource.scope.to_string())).collect();
    let mut fact = |label, text: &str| page.labelled(2, (Tone::Faint, label), text);
    if !place.is_empty() {
        fact("In:", &place.join(", "));
    }
    fact("Owner:", &resource.owner.to_string());
    let evidence = resource.evidence.join("; ");
    fact("Evidence:", &picture.with_names(&evidence));
    if let Some(creator) = resource.created_by.iter().map(ToString::to_string).find(|own| !evidence.contains(own)) {
        fact("Created:", &format!("by {creator}, as CloudTrail shows"));
    }
    let users =
        picture.used_by(handle).iter().map(|&user| format!("{} ({})", picture[user].name, picture[user].status.name()));
    fact("Used by:", &if resource.used_by.is_empty() { "no cluster".to_owned() } else { list(users) });
    match resource.seen_in {
        _ if resource.tags_unread => fact("Tags:", "not read"),
        _ if resource.tags.is_empty() => fact("Tags:", "none"),
        Origin::State => fact("Tags:", "as of the state's last refresh"),
        Origin::Code => fact("Tags:", "as the code would create it"),
        Origin::Aws | Origin::Named => fact("Tags:", ""),
    }
    for tag in &resource.tags {
        let account = tag.account.map_or(String::new(), |account| format!("  (seen in {account})"));
        page.line(
            4,
            &[(Tone::Strong, tag.key), (Tone::Plain, " = "), (Tone::Plain, tag.value), (Tone::Faint, &account)],
        );
        if let Some(record) = &tag.recorded {
            page.labelled(6, (Tone::Faint, "recorded:"), &record.to_string());
        }
        if !tag.managers.is_empty() {
            let managers = tag.managers.iter().map(|manager| manager.beside_records(&picture.estate.coverage));
            page.labelled(6, (Tone::Faint, "written by"), &list(managers));
        }
        if !tag.readers.is_empty() {
            page.labelled(6, (Tone::Faint, "read by"), &list(&tag.readers));
        }
    }
}
