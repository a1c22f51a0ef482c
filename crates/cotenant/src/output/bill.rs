//! Size, age and cost in a few words.

use cotenant_core::base::words::count;
use cotenant_core::estate::Bill;

use super::age;

/// Such as `100 GiB gp3, 212 days old, $8.00 a month`. None where nothing is known.
pub fn describe_bill(bill: &Bill) -> Option<String> {
    let age = bill.created.map(|created| format!("{} old", age(created)));
    let cost = bill.monthly_usd.map(|amount| format!("{amount} a month"));
    let parts: Vec<String> = bill.size.clone().into_iter().chain(age).chain(cost).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// The end of a sentence on a total, which leaves out what has a size and no price.
pub fn unpriced<'a>(bills: impl Iterator<Item = &'a Bill>) -> String {
    match bills.filter(|bill| bill.monthly_usd.is_none() && bill.size.is_some()).count() {
        0 => String::new(),
        number => format!(", plus {} with no known price", count(number, "resource")),
    }
}
