//! Nothing real is hidden: any difference in meaning that is added to a change makes it real.

use cotenant_lab::sandbox;
use serde_json::{Value, json};

use crate::labelled::{cases, document};

const ROUNDS: u64 = 15;

/// Changes what a value means, somewhere inside it.
fn mutate(value: &mut Value, random: &mut fastrand::Rng) {
    let fresh = format!("mutant{}", random.u32(..));
    match value {
        Value::Null => *value = fresh.into(),
        Value::Bool(flag) => *flag = !*flag,
        Value::Number(number) => *value = (number.as_i64().unwrap_or(0) + random.i64(1..9)).into(),
        Value::String(text) => match serde_json::from_str::<Value>(text) {
            Ok(mut document) if document.is_object() => {
                mutate(&mut document, random);
                *text = document.to_string();
            }
            _ => text.push_str(&fresh),
        },
        Value::Array(items) if items.is_empty() || random.u8(..4) == 0 => items.push(fresh.into()),
        Value::Array(items) => {
            let at = random.usize(..items.len());
            mutate(&mut items[at], random);
        }
        Value::Object(members) if members.is_empty() || random.u8(..4) == 0 => drop(members.insert(fresh, "x".into())),
        Value::Object(members) => {
            let at = random.usize(..members.len());
            mutate(members.values_mut().nth(at).unwrap(), random);
        }
    }
}

/// Mutates one attribute of the planned side, and says which.
fn mutate_change(change: &mut Value, random: &mut fastrand::Rng) -> String {
    let differs = |name: &&String| change["before"][name] != change["after"][name];
    let names: Vec<&String> = change["after"].as_object().unwrap().keys().collect();
    // Half the time it is one that differs already, where the verdict is most easily fooled.
    let differing: Vec<&String> = names.iter().copied().filter(differs).collect();
    let pool = if random.bool() && !differing.is_empty() { differing } else { names };
    let name = pool[random.usize(..pool.len())].clone();
    let after = &mut change["after"];
    match name.as_str() {
        // An author's edit of a tag shows in both maps.
        "tags" | "tags_all" if after["tags_all"].is_object() => {
            let keys: Vec<String> =
                after["tags_all"].as_object().unwrap().keys().cloned().chain(["New".into()]).collect();
            let (key, value) = (&keys[random.usize(..keys.len())], format!("mutant{}", random.u32(..)));
            for map in ["tags", "tags_all"] {
                after[map][key] = value.as_str().into();
            }
        }
        // An ignored block is written once and then shows for ever, whatever it holds. Any other is an edit.
        "tag" => {
            after["tag"].as_array_mut().unwrap().push(json!({"key": "New", "value": "x", "propagate_at_launch": true}))
        }
        _ if random.u8(..5) == 0 => {
            after.as_object_mut().unwrap().remove(&name);
            change["after_unknown"][&name] = true.into();
        }
        _ => mutate(&mut after[&name], random),
    }
    name
}

#[test]
fn any_difference_in_meaning_makes_a_change_real() {
    let mut tried = 0;
    for case in cases() {
        let sandbox = sandbox!();
        let (plan, expected) = (document(sandbox.copy(&case), "plan.json"), document(&sandbox, "expected.json"));
        for seed in 0..ROUNDS {
            let (mut mutated, mut random, mut touched) = (plan.clone(), fastrand::Rng::with_seed(seed), Vec::new());
            for entry in mutated["resource_changes"].as_array_mut().unwrap() {
                let address = entry["address"].as_str().unwrap().to_owned();
                let is_harmless = expected["changes"][&address].as_str().is_some_and(|verdict| verdict != "real");
                if is_harmless && entry["mode"] == "managed" {
                    touched.push((address, mutate_change(&mut entry["change"], &mut random)));
                }
            }
            let answer = sandbox.write("plan.json", mutated.to_string()).json(&["plan", "plan.json"]);
            for (address, attribute) in touched {
                let judged = crate::labelled::entry(&answer["changes"], &address);
                assert_eq!(judged["verdict"], "real", "{}, seed {seed}, `{attribute}`: {judged:#}", case.display());
                tried += 1;
            }
        }
    }
    assert!(tried > 750, "only {tried} mutations");
}

#[test]
fn an_edit_in_the_code_shows_through_a_clock() {
    let edits = [
        ("Name = \"main\", UpdatedAt", "Name = \"other\", UpdatedAt"),
        ("Name = \"main\", UpdatedAt", "UpdatedAt"),
        ("UpdatedAt = timestamp()", "New = \"x\", UpdatedAt = timestamp()"),
    ];
    for (old, new) in edits {
        let sandbox = crate::labelled::case("clock-in-tags");
        sandbox.write("main.tf", sandbox.read("main.tf").replacen(old, new, 1));
        let answer = sandbox.json(&["plan", "plan.json"]);
        assert_eq!(crate::labelled::entry(&answer["changes"], "aws_vpc.main")["verdict"], "real", "{new}");
    }
}
