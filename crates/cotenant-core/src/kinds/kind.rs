//! What follows from the list of types.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Deletion, Identity, Kind, Omission, Place, Proof};

macro_rules! kinds {
    ($($module:ident::$variant:ident $name:literal,)*) => {
        $(pub use self::$module::*;)*

        /// A type of AWS resource that cotenant knows.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        pub enum Kind {
            $(#[serde(rename = $name)] $variant,)*
        }

        /// What is particular to a resource's type.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        pub enum Detail {
            $(#[serde(rename = $name)] $variant($variant),)*
        }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Kind::$variant),*];

            /// The name in JSON.
            pub fn name(self) -> &'static str {
                match self { $(Kind::$variant => $name,)* }
            }

            pub fn spec(self) -> &'static Spec {
                static SPECS: &[Spec] = &[$($variant::SPEC),*];
                &SPECS[self as usize]
            }
        }

        impl Detail {
            pub fn kind(&self) -> Kind {
                match self { $(Detail::$variant(_) => Kind::$variant,)* }
            }

            /// The detail of a resource of which only the type is known.
            pub fn blank(kind: Kind) -> Self {
                match kind { $(Kind::$variant => Detail::$variant(Default::default()),)* }
            }

            pub(crate) fn has_public_address(&self) -> bool {
                match self { $(Detail::$variant(own) => own.has_public_address(),)* }
            }

            pub(crate) fn alias(&self) -> Option<&str> {
                match self { $(Detail::$variant(own) => own.alias(),)* }
            }

            pub(crate) fn cluster(&self) -> Option<&str> {
                match self { $(Detail::$variant(own) => own.cluster(),)* }
            }

            pub(crate) fn meter(&self) -> Option<Meter> {
                match self { $(Detail::$variant(own) => own.meter(),)* }
            }

            fn name(&self) -> Option<&str> {
                match self { $(Detail::$variant(own) => own.name(),)* }
            }
        }

        impl Resource {
            /// Calls `tie` for each resource that this one names.
            pub(crate) fn each_tie<'a>(&'a self, tie: &mut dyn FnMut(Tie, Kind, &'a str)) {
                let mut ties = Ties(tie);
                ties.all(Tie::Needs, Kind::Vpc, self.vpc.as_slice());
                match &self.detail { $(Detail::$variant(own) => own.ties(self, &mut ties),)* }
            }

            /// What it belongs to, if it cannot be deleted by itself.
            pub(crate) fn keeper(&self) -> Option<Keeper> {
                let own = match &self.detail { $(Detail::$variant(own) => own.keeper(&self.id),)* };
                own.or(self.operator.as_ref().map(|_| Keeper::Service))
            }
        }

        $(
            const _: () = assert!($variant::SPEC.can_prove_ownership(), concat!($name, " has no proof of ownership"));

            impl From<$variant> for Detail {
                fn from(detail: $variant) -> Self { Detail::$variant(detail) }
            }
        )*
    };
}
pub(super) use kinds;

impl Kind {
    /// The type that an EC2 id, such as a route's target, belongs to.
    pub fn of_id(id: &str) -> Option<Kind> {
        static BY_PREFIX: LazyLock<Vec<(&str, Kind)>> = LazyLock::new(|| {
            let mut all: Vec<_> = Kind::ALL.iter().filter_map(|&kind| Some((kind.id_prefix()?, kind))).collect();
            // `vpce-svc-` starts as `vpce-` does.
            all.sort_by_key(|(prefix, _)| std::cmp::Reverse(prefix.len()));
            all
        });
        let fits = |prefix: &str| prefix.bytes().next() == id.bytes().next() && id.starts_with(prefix);
        BY_PREFIX.iter().find(|(prefix, _)| fits(prefix)).map(|&(_, kind)| kind)
    }

    /// The type that a Terraform resource of this type manages as a whole.
    pub fn of_terraform_type(resource_type: &str) -> Option<Kind> {
        static BY_TYPE: LazyLock<FxHashMap<&str, Kind>> = LazyLock::new(|| {
            let types_of = |&kind: &Kind| kind.spec().terraform_types.iter().map(move |&own| (own, kind));
            Kind::ALL.iter().flat_map(types_of).collect()
        });
        BY_TYPE.get(resource_type).copied()
    }

    /// The name in a sentence.
    pub fn noun(self) -> &'static str {
        self.spec().noun
    }

    /// How EC2's ids of this type start. Other types go by name or ARN.
    pub fn id_prefix(self) -> Option<&'static str> {
        match self.spec().identity {
            Identity::Ec2Id(prefix) => Some(prefix),
            Identity::Name | Identity::Route53Id => None,
        }
    }

    pub fn is_network(self) -> bool {
        self.spec().is_network
    }

    pub fn holds_data(self) -> bool {
        self.spec().holds_data
    }

    /// IAM belongs to the account, not to a region.
    pub fn is_global(self) -> bool {
        self.spec().place == Place::Account
    }

    /// Whether a DNS record can need one of these in order to answer.
    pub fn can_be_pointed_at(self) -> bool {
        Kind::DnsRecord.spec().loose_needs.contains(&self)
    }

    pub fn is_dns(self) -> bool {
        self.spec().identity == Identity::Route53Id
    }

    pub fn is_auxiliary(self) -> bool {
        self.spec().is_auxiliary
    }

    /// Whether it can show that a cluster lives, so that a listing of it that fails is a gap in coverage.
    pub fn bears_on_absence(self) -> bool {
        match self.spec().omission {
            Omission::HidesClusters | Omission::Redundant => true,
            Omission::HidesUsers | Omission::Predated | Omission::OftenElsewhere => false,
        }
    }

    /// The types whose resources can need one of this type, and hide that when they are unseen.
    pub fn possible_users(self) -> &'static [Kind] {
        static USERS: LazyLock<Vec<Vec<Kind>>> = LazyLock::new(|| {
            let telling = || Kind::ALL.iter().copied().filter(|user| user.spec().omission != Omission::Redundant);
            Kind::ALL.iter().map(|kind| telling().filter(|user| user.spec().needs.contains(kind)).collect()).collect()
        });
        &USERS[self as usize]
    }

    /// Its place in an order of deletions that AWS accepts. None for what is never deleted.
    pub fn turn(self) -> Option<u16> {
        match self.spec().deletion {
            Deletion::Swept { turn, .. } => Some(turn),
            Deletion::Never => None,
        }
    }

    pub(crate) fn is_proved_by(self, proof: Proof) -> bool {
        matches!(self.spec().deletion, Deletion::Swept { proofs, .. } if proofs.contains(&proof))
    }
}
