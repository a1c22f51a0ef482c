//! Terraform's side of an estate: its code and its states.

use std::fmt::Write;
use std::path::Path;

use anyhow::Result;

use super::template::{Tags, Values, fill, indented, list, merged, tag_map, tags};
use super::write;

pub const VERSION: &str = "1.11.4";
pub const PROVIDER: &str = "registry.terraform.io/hashicorp/aws";
/// As in `templates/root.tf`.
const DEFAULT_TAGS: &Values = &[("CostCenter", "4711"), ("Environment", "production"), ("ManagedBy", "terraform")];
/// The provider's note of a resource's timeouts.
const PRIVATE: &str = "eyJlMmJmYjczMC1lY2FhLTExZTYtOGY4OC0zNDM2M2JjN2M0YzAiOnsiY3JlYXRlIjo2MDAwMDAwMDAwMDAsImRlbGV0ZSI6OTAwMDAwMDAwMDAwfX0=";

pub struct Root {
    number: usize,
    pub modules: Vec<Module>,
}

/// One call of a module in `templates`.
pub struct Module {
    pub source: &'static str,
    pub arguments: Vec<(String, String)>,
    pub instances: Vec<Instance>,
}

pub struct Instance {
    pub resource_type: String,
    pub name: String,
    pub index: Option<usize>,
    /// For the placeholders of its templates.
    pub values: Vec<(String, String)>,
    pub declared: Tags,
    /// What others have added since the last refresh.
    pub foreign: Tags,
}

impl Root {
    pub fn new(number: usize) -> Self {
        Self { number, modules: Vec::new() }
    }

    pub fn write_state(&self, file: &Path, indent: usize) -> Result<()> {
        let resources = list(self.modules.iter().flat_map(Module::state_resources));
        let lineage = format!("6f1d3c52-8a0e-4b7d-9c41-{:012x}", self.number);
        let head = format!(r#""version":4,"terraform_version":"{VERSION}","serial":412,"lineage":"{lineage}""#);
        let json = format!(r#"{{{head},"outputs":{{}},"resources":{resources},"check_results":null}}"#);
        write(file, indented(json, indent))
    }
}

pub fn write_repository(roots: &[Root], folder: &Path) -> Result<()> {
    write(&folder.join("modules/network/main.tf"), include_str!("../../templates/network.tf"))?;
    write(&folder.join("modules/service/main.tf"), include_str!("../../templates/service.tf"))?;
    write(&folder.join("modules/cluster/main.tf"), include_str!("../../templates/cluster.tf"))?;
    for root in roots {
        let folder = folder.join(format!("root{}", root.number));
        write(&folder.join("providers.tf"), include_str!("../../templates/root.tf"))?;
        write(&folder.join("main.tf"), root.modules.iter().map(Module::code).collect::<Vec<_>>().join("\n"))?;
        root.write_state(&folder.join("terraform.tfstate"), 2)?;
    }
    Ok(())
}

impl Module {
    /// The first argument is its name. `network` names the module that gives it its VPC and subnets.
    pub fn new(source: &'static str, arguments: &Values) -> Self {
        Self { source, arguments: owned(arguments), instances: Vec::new() }
    }

    pub fn name(&self) -> &str {
        &self.arguments[0].1
    }

    /// As a plan's `configuration` has it.
    pub fn call(&self) -> String {
        fill(&format!("{} call", self.source), &borrowed(&self.arguments))
    }

    fn code(&self) -> String {
        let mut code = format!("module \"{}\" {{\n  source = \"../modules/{}\"\n\n", self.name(), self.source);
        for (name, value) in &self.arguments {
            let _ = match (name.as_str(), self.source) {
                ("network", "service") => {
                    writeln!(code, "  vpc_id = module.{value}.vpc_id\n  subnets = module.{value}.private_subnets")
                }
                ("network", _) => writeln!(code, "  subnets = module.{value}.private_subnets"),
                _ => writeln!(code, "  {name} = \"{value}\""),
            };
        }
        code + "}\n"
    }

    fn state_resources(&self) -> impl Iterator<Item = String> {
        let network = self.arguments.iter().find(|(name, _)| name == "network").map_or(self.name(), |(_, own)| own);
        let dependencies = format!(r#"["module.{network}.aws_subnet.private","module.{network}.aws_vpc.this"]"#);
        let blocks = self.instances.chunk_by(|a, b| (&a.resource_type, &a.name) == (&b.resource_type, &b.name));
        blocks.map(move |block| {
            let (module, names) = (self.name(), block[0].names());
            let instances = list(block.iter().map(|instance| instance.in_state(&dependencies)));
            let provider = format!(r#""provider":"provider[\"{PROVIDER}\"]""#);
            format!(r#"{{"module":"module.{module}",{names},{provider},"instances":{instances}}}"#)
        })
    }
}

impl Instance {
    pub fn new(block: &str, values: &Values) -> Self {
        let (resource_type, name) = block.split_once('.').expect("a block has a type and a name");
        let (resource_type, name, values) = (resource_type.to_owned(), name.to_owned(), owned(values));
        Self { resource_type, name, index: None, values, declared: Tags::new(), foreign: Tags::new() }
    }

    pub fn at(self, index: usize) -> Self {
        Self { index: Some(index), ..self }
    }

    pub fn named(self, name: &str) -> Self {
        self.tagged("Name", name)
    }

    pub fn tagged(mut self, key: &str, value: &str) -> Self {
        self.declared.insert(key.to_owned(), value.to_owned());
        self
    }

    pub fn values(&self) -> Vec<(&str, &str)> {
        borrowed(&self.values)
    }

    pub fn tags_all(&self) -> Tags {
        merged(&tags(DEFAULT_TAGS), &self.declared)
    }

    /// Its attributes once a refresh has found `further` tags.
    pub fn attributes(&self, further: &Tags) -> String {
        let (own, all) = (tag_map(&merged(&self.declared, further)), tag_map(&merged(&self.tags_all(), further)));
        fill(&self.resource_type, &[self.values(), vec![("tags", &own), ("tags_all", &all)]].concat())
    }

    pub fn names(&self) -> String {
        format!(r#""mode":"managed","type":"{}","name":"{}""#, self.resource_type, self.name)
    }

    pub fn identity(&self) -> String {
        let id = self.values.iter().find(|(name, _)| name == "id").map_or("", |(_, id)| id);
        format!(r#"{{"account_id":"123456789012","id":"{id}","region":"us-east-1"}}"#)
    }

    pub fn schema_version(&self) -> u8 {
        match self.resource_type.as_str() {
            "aws_instance" => 2,
            "aws_eks_cluster" | "aws_security_group" | "aws_subnet" | "aws_vpc" => 1,
            _ => 0,
        }
    }

    fn in_state(&self, dependencies: &str) -> String {
        let key = self.index.map_or(String::new(), |index| format!(r#""index_key":{index},"#));
        let (version, attributes, identity) = (self.schema_version(), self.attributes(&Tags::new()), self.identity());
        let record = format!(r#"{key}"schema_version":{version},"attributes":{attributes},"sensitive_attributes":[]"#);
        let identity = format!(r#""identity_schema_version":0,"identity":{identity}"#);
        format!(r#"{{{record},{identity},"private":"{PRIVATE}","dependencies":{dependencies}}}"#)
    }
}

fn owned(values: &Values) -> Vec<(String, String)> {
    values.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect()
}

fn borrowed(values: &[(String, String)]) -> Vec<(&str, &str)> {
    values.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect()
}
