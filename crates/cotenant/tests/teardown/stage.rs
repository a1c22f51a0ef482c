//! Clusters on the mock of AWS.

use cotenant_lab::aws::{Aws, items, text};
use cotenant_lab::{Run, Sandbox, sandbox};
use serde_json::{Value, json};

pub const BLUE_KEY: &str = "kubernetes.io/cluster/blue";

/// An account, and a sandbox that is pointed at it.
pub struct Stage {
    pub aws: Aws,
    pub sandbox: Sandbox,
}

/// The network that kops builds: a private subnet behind a NAT gateway in a public one.
pub struct Network {
    pub vpc: String,
    pub internet: String,
    pub public: String,
    pub public_table: String,
    pub nat: String,
    pub address: String,
    pub private: String,
    pub private_table: String,
}

impl Network {
    pub fn ids(&self) -> [&str; 8] {
        [
            &self.vpc,
            &self.internet,
            &self.public,
            &self.public_table,
            &self.nat,
            &self.address,
            &self.private,
            &self.private_table,
        ]
    }
}

pub fn owned_tags() -> Value {
    json!([{"Key": BLUE_KEY, "Value": "owned"}])
}

impl Stage {
    pub fn new() -> Self {
        let (aws, mut sandbox) = (Aws::start(), sandbox!());
        aws.connect(&mut sandbox);
        Self { aws, sandbox }
    }

    /// The text at a JSON pointer in a call's answer.
    #[track_caller]
    pub fn make(&self, service: &str, operation: &str, parameters: Value, pointer: &str) -> String {
        self.aws
            .call(service, operation, parameters)
            .pointer(pointer)
            .and_then(Value::as_str)
            .expect("an id")
            .to_owned()
    }

    /// Gives EC2 resources both marks that kops puts on what it creates.
    pub fn own(&self, ids: &[&str]) {
        let tags = json!([{"Key": BLUE_KEY, "Value": "owned"}, {"Key": "KubernetesCluster", "Value": "blue"}]);
        self.aws.call("ec2", "create_tags", json!({"Resources": ids, "Tags": tags}));
    }

    pub fn network(&self) -> Network {
        let aws = &self.aws;
        let vpc = aws.vpc();
        let (internet, public, private) = (aws.internet_gateway(&vpc), aws.subnet(&vpc, 0), aws.subnet(&vpc, 1));
        let (nat, address) = aws.nat_gateway(&public);
        let public_table = self.route_table(&vpc, &public, "GatewayId", &internet);
        let private_table = self.route_table(&vpc, &private, "NatGatewayId", &nat);
        let network = Network { vpc, internet, public, public_table, nat, address, private, private_table };
        self.own(&network.ids());
        network
    }

    pub fn route_table(&self, vpc: &str, subnet: &str, field: &str, target: &str) -> String {
        let table = self.make("ec2", "create_route_table", json!({"VpcId": vpc}), "/RouteTable/RouteTableId");
        self.aws.call("ec2", "associate_route_table", json!({"RouteTableId": table, "SubnetId": subnet}));
        self.aws.call(
            "ec2",
            "create_route",
            json!({"RouteTableId": table, "DestinationCidrBlock": "0.0.0.0/0", field: target}),
        );
        table
    }

    pub fn admit(&self, group: &str, from: &str) {
        let pair = json!({"GroupId": from, "Description": "from the load balancer"});
        let rule = json!({"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "UserIdGroupPairs": [pair]});
        self.aws.call("ec2", "authorize_security_group_ingress", json!({"GroupId": group, "IpPermissions": [rule]}));
    }

    /// The entries of a group that admit other groups.
    pub fn admitted(&self, group: &str) -> Vec<Value> {
        let answer = self.aws.call("ec2", "describe_security_groups", json!({"GroupIds": [group]}));
        items(&answer["SecurityGroups"][0]["IpPermissions"])
            .iter()
            .flat_map(|rule| items(&rule["UserIdGroupPairs"]))
            .cloned()
            .collect()
    }

    pub fn load_balancer(&self, name: &str, subnets: &[&str], group: &str, tags: &Value) -> String {
        let balancer = json!({"Name": name, "Subnets": subnets, "SecurityGroups": [group], "Tags": tags});
        self.make("elbv2", "create_load_balancer", balancer, "/LoadBalancers/0/LoadBalancerArn")
    }

    /// A target group behind a new listener of the load balancer.
    pub fn target_group(&self, vpc: &str, balancer: &str, tags: &Value) -> String {
        let group = json!({"Name": "web", "Protocol": "HTTP", "Port": 80, "VpcId": vpc, "Tags": tags});
        let group = self.make("elbv2", "create_target_group", group, "/TargetGroups/0/TargetGroupArn");
        let forward = json!([{"Type": "forward", "TargetGroupArn": group}]);
        self.aws.call(
            "elbv2",
            "create_listener",
            json!({"LoadBalancerArn": balancer, "Protocol": "HTTP", "Port": 80, "DefaultActions": forward}),
        );
        group
    }

    pub fn classic_load_balancer(&self, name: &str, subnet: &str, group: &str) {
        let listeners = json!([{"Protocol": "TCP", "LoadBalancerPort": 80, "InstancePort": 30080}]);
        let balancer = json!({"LoadBalancerName": name, "Listeners": listeners, "Subnets": [subnet], "SecurityGroups": [group], "Tags": owned_tags()});
        self.aws.call("elb", "create_load_balancer", balancer);
    }

    /// An Auto Scaling group of one instance. Gives the id of its launch template.
    pub fn nodes(&self, name: &str, subnet: &str, group: &str) -> String {
        let data = json!({"ImageId": self.aws.image(), "InstanceType": "t3.medium", "SecurityGroupIds": [group]});
        let tags = json!([{"ResourceType": "launch-template", "Tags": owned_tags()}]);
        let template = json!({"LaunchTemplateName": name, "LaunchTemplateData": data, "TagSpecifications": tags});
        let template = self.make("ec2", "create_launch_template", template, "/LaunchTemplate/LaunchTemplateId");
        let scaling = json!({
            "AutoScalingGroupName": name, "MinSize": 1, "MaxSize": 3, "VPCZoneIdentifier": subnet,
            "LaunchTemplate": {"LaunchTemplateId": template, "Version": "$Latest"},
            "Tags": [{"Key": BLUE_KEY, "Value": "owned", "PropagateAtLaunch": true}],
        });
        self.aws.call("autoscaling", "create_auto_scaling_group", scaling);
        template
    }

    /// Saves the teardown of blue as `plan.json`.
    #[track_caller]
    pub fn plan(&self, flags: &[&str]) -> Value {
        let arguments = ["teardown", "blue", "--live", "--assume-no-terraform", "-o", "plan.json", "--format", "json"];
        self.sandbox.run(&[&arguments, flags].concat()).exits(0).json()
    }

    pub fn apply(&self, file: &str) -> Run {
        self.sandbox.run(&["apply", file, "--yes", "--wait", "20"])
    }

    /// Those of the EC2 resources that still exist.
    pub fn surviving<'a>(&self, ids: &[&'a str]) -> Vec<&'a str> {
        ids.iter().copied().filter(|id| self.aws.exists(id)).collect()
    }

    /// One field of every element in a listing.
    pub fn listed(&self, service: &str, operation: &str, list: &str, field: &str) -> Vec<String> {
        items(&self.aws.call(service, operation, json!({}))[list])
            .iter()
            .map(|own| text(&own[field]).to_owned())
            .collect()
    }
}
