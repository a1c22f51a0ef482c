//! Stages and inspects resources, with boto3's names and the JSON that the AWS CLI prints.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::http::Message;
use super::moto;

/// Calls signed with this key are treated as AWS would, but meet no fault and are not logged.
pub(super) const STAGING_KEY: &str = "staging";
/// These reach moto as they are.
pub(super) const UNFILTERED_KEY: &str = "unfiltered";

/// One account and region. Its calls meet no fault and are not logged.
#[derive(Clone, Debug)]
pub struct Client {
    endpoint: String,
    account: String,
    region: String,
    purpose: &'static str,
}

#[derive(Debug, PartialEq)]
pub struct CallFailure {
    pub code: String,
    pub message: String,
}

impl Client {
    pub(super) fn new(endpoint: String, account: String) -> Self {
        Self { endpoint, account, region: "us-east-1".into(), purpose: STAGING_KEY }
    }

    pub fn endpoint(&self) -> &str {
        &self.endpoint
    }

    pub fn account(&self) -> &str {
        &self.account
    }

    /// The access key with which a program under test reaches this account, as in a profile.
    pub fn access_key(&self) -> String {
        format!("{}-{}", if self.purpose == UNFILTERED_KEY { UNFILTERED_KEY } else { "test" }, self.account)
    }

    /// Any role can be assumed, so this one need not be created.
    pub fn role_arn(&self, name: &str) -> String {
        format!("arn:aws:iam::{}:role/{name}", self.account)
    }

    pub fn in_region(&self, region: &str) -> Self {
        Self { region: region.to_owned(), ..self.clone() }
    }

    pub fn in_account(&self, account: &str) -> Self {
        Self { account: account.to_owned(), ..self.clone() }
    }

    /// Bare moto, to stage what AWS would refuse.
    pub fn unfiltered(&self) -> Self {
        Self { purpose: UNFILTERED_KEY, ..self.clone() }
    }

    /// For example `call("ec2", "create_vpc", json!({"CidrBlock": "10.0.0.0/16"}))`.
    #[track_caller]
    pub fn call(&self, service: &str, operation: &str, parameters: Value) -> Value {
        match self.try_call(service, operation, parameters) {
            Ok(answer) => answer,
            Err(failure) => panic!("{service} {operation}: {failure:?}"),
        }
    }

    pub fn try_call(&self, service: &str, operation: &str, parameters: Value) -> Result<Value, CallFailure> {
        let call = json!({
            "service": service, "operation": operation, "parameters": parameters,
            "endpoint": self.endpoint, "region": self.region, "key": format!("{}-{}", self.purpose, self.account),
        });
        let request =
            Message { first_line: "POST / HTTP/1.1".into(), headers: Vec::new(), body: call.to_string().into() };
        let response = request.exchange(moto::shared().bridge_port).expect("the bridge to boto3 answers");
        let mut outcome: Value = serde_json::from_slice(&response.body).expect("the bridge answers in JSON");
        match outcome.get("error") {
            Some(error) => {
                Err(CallFailure { code: text(&error["Code"]).into(), message: text(&error["Message"]).into() })
            }
            None => Ok(outcome["answer"].take()),
        }
    }

    /// The text at a JSON pointer in the answer of an EC2 call.
    #[track_caller]
    fn make(&self, operation: &str, parameters: Value, pointer: &str) -> String {
        self.call("ec2", operation, parameters).pointer(pointer).and_then(Value::as_str).expect("an id").to_owned()
    }

    /// A VPC with the block 10.0.0.0/16.
    pub fn vpc(&self) -> String {
        self.make("create_vpc", json!({"CidrBlock": "10.0.0.0/16"}), "/Vpc/VpcId")
    }

    /// The subnet 10.0.`number`.0/24. Numbers 0, 1 and 2 lie in zones a, b and c, and so on round.
    pub fn subnet(&self, vpc: &str, number: u8) -> String {
        let zone = format!("{}{}", self.region, char::from(b'a' + number % 3));
        let subnet = json!({"VpcId": vpc, "CidrBlock": format!("10.0.{number}.0/24"), "AvailabilityZone": zone});
        self.make("create_subnet", subnet, "/Subnet/SubnetId")
    }

    pub fn group(&self, vpc: &str, name: &str) -> String {
        self.make("create_security_group", json!({"VpcId": vpc, "GroupName": name, "Description": name}), "/GroupId")
    }

    /// An attached internet gateway.
    pub fn internet_gateway(&self, vpc: &str) -> String {
        let id = self.make("create_internet_gateway", json!({}), "/InternetGateway/InternetGatewayId");
        self.call("ec2", "attach_internet_gateway", json!({"InternetGatewayId": id, "VpcId": vpc}));
        id
    }

    /// The ids of a NAT gateway and of its new address.
    pub fn nat_gateway(&self, subnet: &str) -> (String, String) {
        let address = self.make("allocate_address", json!({"Domain": "vpc"}), "/AllocationId");
        let gateway = json!({"SubnetId": subnet, "AllocationId": address});
        (self.make("create_nat_gateway", gateway, "/NatGateway/NatGatewayId"), address)
    }

    /// An image to launch instances from. Registering it also makes one snapshot.
    pub fn image(&self) -> String {
        let known = self.call("ec2", "describe_images", json!({"Owners": ["self"]}));
        let known = known["Images"][0]["ImageId"].as_str().map(str::to_owned);
        known.unwrap_or_else(|| {
            self.make("register_image", json!({"Name": "lab", "RootDeviceName": "/dev/sda1"}), "/ImageId")
        })
    }

    pub fn instance(&self, subnet: &str, groups: &[&str]) -> String {
        let instance = json!({
            "ImageId": self.image(), "InstanceType": "t3.medium", "MinCount": 1, "MaxCount": 1,
            "SubnetId": subnet, "SecurityGroupIds": groups,
        });
        self.make("run_instances", instance, "/Instances/0/InstanceId")
    }

    pub fn volume(&self) -> String {
        self.make("create_volume", json!({"AvailabilityZone": format!("{}a", self.region), "Size": 8}), "/VolumeId")
    }

    /// Tags an EC2 resource.
    #[track_caller]
    pub fn tag(&self, id: &str, key: &str, value: &str) -> &Self {
        self.call("ec2", "create_tags", json!({"Resources": [id], "Tags": [{"Key": key, "Value": value}]}));
        self
    }

    /// The tags of an EC2 resource.
    pub fn tags(&self, id: &str) -> BTreeMap<String, String> {
        let answer = self.call("ec2", "describe_tags", json!({"Filters": [{"Name": "resource-id", "Values": [id]}]}));
        items(&answer["Tags"])
            .iter()
            .map(|tag| (text(&tag["Key"]).to_owned(), text(&tag["Value"]).to_owned()))
            .collect()
    }

    /// Whether an EC2 resource is there, and neither terminated nor deleted.
    #[track_caller]
    pub fn exists(&self, id: &str) -> bool {
        let (operation, field) = match id.rsplit_once('-').map_or("", |(prefix, _)| prefix) {
            "vpc" => ("describe_vpcs", "VpcId"),
            "subnet" => ("describe_subnets", "SubnetId"),
            "rtb" => ("describe_route_tables", "RouteTableId"),
            "igw" => ("describe_internet_gateways", "InternetGatewayId"),
            "eigw" => ("describe_egress_only_internet_gateways", "EgressOnlyInternetGatewayId"),
            "nat" => ("describe_nat_gateways", "NatGatewayId"),
            "eipalloc" => ("describe_addresses", "AllocationId"),
            "acl" => ("describe_network_acls", "NetworkAclId"),
            "dopt" => ("describe_dhcp_options", "DhcpOptionsId"),
            "sg" => ("describe_security_groups", "GroupId"),
            "eni" => ("describe_network_interfaces", "NetworkInterfaceId"),
            "vpce" => ("describe_vpc_endpoints", "VpcEndpointId"),
            "i" => ("describe_instances", "InstanceId"),
            "lt" => ("describe_launch_templates", "LaunchTemplateId"),
            "vol" => ("describe_volumes", "VolumeId"),
            "snap" => ("describe_snapshots", "SnapshotId"),
            "key" => ("describe_key_pairs", "KeyPairId"),
            _ => panic!("`exists` does not know the type of {id}"),
        };
        let answer = self.call("ec2", operation, json!({}));
        let listed = answer.as_object().into_iter().flatten().flat_map(|(_, list)| items(list));
        let mut listed = listed.flat_map(|own| own.get("Instances").map_or(std::slice::from_ref(own), items));
        listed.any(|own| own[field] == id && own["State"] != "deleted" && own["State"]["Name"] != "terminated")
    }

    /// A new bucket. Names are shared between accounts, so it picks one.
    pub fn bucket(&self) -> String {
        let name = format!("bucket-{}", fastrand::u64(..));
        let mut bucket = json!({"Bucket": name});
        if self.region != "us-east-1" {
            bucket["CreateBucketConfiguration"] = json!({"LocationConstraint": self.region});
        }
        self.call("s3", "create_bucket", bucket);
        name
    }

    pub fn put_object(&self, bucket: &str, key: &str, text: &str) {
        self.call("s3", "put_object", json!({"Bucket": bucket, "Key": key, "Body": text}));
    }

    pub fn object(&self, bucket: &str, key: &str) -> Option<String> {
        match self.try_call("s3", "get_object", json!({"Bucket": bucket, "Key": key})) {
            Ok(object) => Some(text(&object["Body"]).to_owned()),
            Err(failure) if failure.code == "NoSuchKey" => None,
            Err(failure) => panic!("s3://{bucket}/{key}: {failure:?}"),
        }
    }
}

/// The elements of a list that may be missing.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A string that may be missing.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
