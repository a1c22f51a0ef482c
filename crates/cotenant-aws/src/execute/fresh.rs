//! Reads what a step's preconditions are judged on, from the service that owns it.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::time::{Duration, Instant};

use cotenant_core::changes::recheck::{Verdict, types_around};
use cotenant_core::changes::{Step, StepNumber, named_parts};
use cotenant_core::estate::{Detail, Kind, Resource};
use futures::future::try_join_all;
use tokio::sync::Mutex;

use super::Executor;
use crate::CallError;

/// How long after it has ended a listing still serves the steps that were waiting for their turn.
const SHELF_LIFE: Duration = Duration::from_secs(5);

/// The latest listing of each type, in a VPC or in the region, shared by steps that run together.
#[derive(Default)]
pub(super) struct Listings(RefCell<HashMap<KindInVpc, Rc<Latest>>>);

type KindInVpc = (Kind, Option<String>);
type Latest = Mutex<Option<Listing>>;

struct Listing {
    began: Instant,
    ended: Instant,
    resources: Rc<Vec<Resource>>,
}

impl Executor<'_> {
    pub(super) async fn read_one(&self, kind: Kind, id: &str) -> Result<Option<Resource>, CallError> {
        Ok(self.session.read_tags(kind, &[id.to_owned()]).await?.pop())
    }

    /// Lists what could be using the resource, then reads the resource and its parts, and judges.
    pub(super) async fn judge_deletion(
        &self,
        step: &Step,
        not_before: Instant,
        is_gone_by_then: &dyn Fn(StepNumber) -> bool,
    ) -> Result<(Verdict, Option<Resource>), CallError> {
        let (kind, id) = (step.target.kind, &step.target.id);
        let Some(located) = self.read_one(kind, id).await? else { return Ok((Verdict::AlreadySo, None)) };
        let vpc = if kind == Kind::Vpc { Some(id) } else { located.vpc.as_ref() };
        let around =
            try_join_all(types_around(kind).into_iter().map(|kind| self.listing(kind, vpc, not_before))).await?;

        let mut fresh = self.session.read(kind, std::slice::from_ref(id)).await?;
        let Some(resource) = fresh.first().cloned() else { return Ok((Verdict::AlreadySo, None)) };
        let mut asked: BTreeSet<String> = BTreeSet::new();
        for kind in [Kind::Instance, Kind::Volume] {
            let reviewed = step.parts().iter().map(|part| (part.kind, part.id.as_str()));
            let parts = fresh.iter().flat_map(named_parts).chain(reviewed).filter(|(own, _)| *own == kind);
            let ids: Vec<String> = parts.map(|(_, id)| id.to_owned()).filter(|id| asked.insert(id.clone())).collect();
            fresh.extend(self.session.read(kind, &ids).await?);
        }
        // These are about to be disassociated, so a listing from a moment ago is not good enough.
        if let Detail::RouteTable(table) = &resource.detail {
            let subnets: Vec<String> = table.associations.iter().filter_map(|own| own.subnet.clone()).collect();
            fresh.extend(self.session.read(Kind::Subnet, &subnets).await?);
        }
        // A part that a listing still had, and its own read no longer has, is gone.
        fresh
            .extend(around.iter().flat_map(|listed| listed.iter()).filter(|other| !asked.contains(&other.id)).cloned());
        Ok((self.rechecker.judge_deletion(step, fresh, is_gone_by_then), Some(resource)))
    }

    /// A listing that began after `not_before`, and so shows all that the step rests on.
    async fn listing(
        &self,
        kind: Kind,
        vpc: Option<&String>,
        not_before: Instant,
    ) -> Result<Rc<Vec<Resource>>, CallError> {
        // Routes and rules reach across VPCs, so only the types that come in thousands are narrowed.
        let vpc = vpc.filter(|_| matches!(kind, Kind::Instance | Kind::NetworkInterface)).cloned();
        let shared = self.listings.0.borrow_mut().entry((kind, vpc.clone())).or_default().clone();
        let mut latest = shared.lock().await;
        if let Some(listing) = latest.as_ref().filter(|own| own.began >= not_before && own.ended.elapsed() < SHELF_LIFE)
        {
            return Ok(listing.resources.clone());
        }
        let began = Instant::now();
        let resources = Rc::new(self.session.list(kind, vpc.as_slice()).await?);
        *latest = Some(Listing { began, ended: Instant::now(), resources: resources.clone() });
        Ok(resources)
    }
}
