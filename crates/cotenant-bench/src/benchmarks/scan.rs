//! A scan of a mock account that is as far away as a real one.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use cotenant_lab::aws::{Aws, Client, text};
use serde_json::{Value, json};

use super::{Bench, fresh_folder, offline_sandbox};
use crate::answers::{self, expect};
use crate::generate::{cluster_key, write};
use crate::measure::{Job, median, median_cost};
use crate::report::{Target, seconds};

const LATENCY: Duration = Duration::from_millis(150);
/// The longest chain of requests in which each needs the answer of the one before.
const CHAIN: [&str; 4] = ["sts:GetCallerIdentity", "eks:ListClusters", "eks:ListNodegroups", "eks:DescribeNodegroup"];
/// Cloud Custodian's names for the types that a scan lists. It has none for egress-only gateways and DHCP options.
/// Its `sqs` must stay out: that type ignores the configured endpoint and calls AWS itself.
const TYPES: &str = "vpc subnet route-table internet-gateway nat-gateway elastic-ip network-acl security-group eni \
    vpc-endpoint peering-connection transit-attachment ec2 launch-template-version ebs ebs-snapshot key-pair asg elb \
    app-elb app-elb-target-group eks eks-nodegroup iam-role iam-profile iam-oidc-provider event-rule";

pub fn scan(bench: &mut Bench) -> Result<()> {
    let (custodian, version) = bench.peer("custodian", "version")?;
    let (folder, aws, mut sandbox) = (fresh_folder("scan")?, Aws::start(), offline_sandbox(&bench.cotenant)?);
    aws.connect(sandbox.set("AWS_DEFAULT_REGION", "us-east-1"));
    let instances: Vec<String> = (0..3).flat_map(|number| stage_cluster(&aws, number)).collect();
    let policies: Vec<Value> = TYPES.split_whitespace().map(|name| json!({"name": name, "resource": name})).collect();
    write(&folder.join("policies.json"), json!({"policies": policies}).to_string())?;

    let lists_instances = |file: &str| {
        let listed = std::fs::read_to_string(folder.join(file))?;
        expect("an instance that is left out", instances.iter().find(|id| !listed.contains(*id)), None)
    };
    let ours = bench.job(&["scan", "--output", "snapshot.json"], &folder, |output| {
        answers::succeeds(output)?;
        expect("gaps", &output.json::<Value>()?["auxiliary_gaps"], &json!([]))?;
        lists_instances("snapshot.json")
    });
    let arguments = ["run", "--dryrun", "--cache-period", "0", "--output-dir", "custodian", "policies.json"];
    let theirs = Job::new(&custodian, &arguments, &folder, |output| {
        answers::succeeds(output)?;
        lists_instances("custodian/ec2/resources.json")
    });

    // The mock loads each service on first use, and neither tool should pay for that.
    ours.run(&sandbox)?;
    theirs.run(&sandbox)?;
    let busy = Busy::watch(aws.delay(LATENCY));
    let (mut our_costs, mut their_costs, mut mock_times, mut requests) = (Vec::new(), Vec::new(), Vec::new(), [0; 2]);
    for _ in 0..bench.options.runs {
        aws.clear_log();
        let before = busy.total();
        our_costs.push(ours.run(&sandbox)?);
        mock_times.push(busy.total() - before);
        let made = aws.requests();
        ensure!(CHAIN.iter().all(|action| made.iter().any(|own| own.is(action))), "the scan has another chain");
        their_costs.push(theirs.run(&sandbox)?);
        requests = [made.len(), aws.requests().len() - made.len()];
    }

    let (ours, theirs, mock) = (median_cost(&our_costs), median_cost(&their_costs), median(mock_times));
    let [our_requests, their_requests] = requests;
    bench.report.heading(&format!("scan: {our_requests} requests, and {their_requests} by Cloud Custodian {version}"));
    bench.report.cost("cotenant", ours);
    bench.report.cost("custodian", theirs);
    bench.report.speed(ours, "Cloud Custodian", theirs, 5.0);
    let chain = LATENCY.as_secs_f64() * CHAIN.len() as f64;
    let what = format!("times the longest chain ({}) plus the mock's own time ({})", seconds(chain), seconds(mock));
    bench.report.figure(ours.wall / (chain + mock), &what, Target::AtMost(1.5));
    Ok(())
}

/// Adds up the time in which the mock works on at least one request.
#[derive(Clone, Default)]
struct Busy(Arc<Mutex<Work>>);

#[derive(Default)]
struct Work {
    under_way: usize,
    last_change: Option<Instant>,
    total: Duration,
}

impl Busy {
    fn watch(aws: &Aws) -> Self {
        let busy = Self::default();
        let (starting, ending) = (busy.clone(), busy.clone());
        aws.before(move |_| {
            starting.change(1);
            None
        });
        aws.after(move |_| ending.change(-1));
        busy
    }

    fn change(&self, requests: isize) {
        let mut work = self.0.lock().expect("no holder panics");
        if let Some(last) = work.last_change.replace(Instant::now()).filter(|_| work.under_way > 0) {
            work.total += last.elapsed();
        }
        work.under_way = work.under_way.saturating_add_signed(requests);
    }

    fn total(&self) -> f64 {
        self.0.lock().expect("no holder panics").total.as_secs_f64()
    }
}

/// A VPC with an EKS cluster and what goes with one. Gives the ids of its instances.
fn stage_cluster(aws: &Client, number: usize) -> Vec<String> {
    let (name, vpc) = (format!("cluster{number}"), aws.vpc());
    let subnets: Vec<String> = (0..6).map(|at| aws.subnet(&vpc, at)).collect();
    let groups: Vec<String> = (0..5).map(|at| aws.group(&vpc, &format!("{name}-{at}"))).collect();
    aws.internet_gateway(&vpc);
    aws.nat_gateway(&subnets[0]);
    for subnet in &subnets {
        aws.tag(subnet, &cluster_key(&name), "shared");
    }
    for role in ["cluster", "node", "controller"] {
        aws.call("iam", "create_role", json!({"RoleName": format!("{name}-{role}"), "AssumeRolePolicyDocument": "{}"}));
    }
    let (role, private) = (aws.role_arn(&format!("{name}-node")), &subnets[3..]);
    aws.call(
        "eks",
        "create_cluster",
        json!({"name": name, "roleArn": role, "resourcesVpcConfig": {"subnetIds": private}}),
    );
    for group in ["system", "general"] {
        let group = json!({"clusterName": name, "nodegroupName": group, "subnets": private, "nodeRole": role});
        aws.call("eks", "create_nodegroup", group);
    }
    let template = json!({"LaunchTemplateName": name, "LaunchTemplateData": {"ImageId": aws.image()}});
    aws.call("ec2", "create_launch_template", template);
    aws.call("sqs", "create_queue", json!({"QueueName": name}));
    for (at, group) in groups[..2].iter().enumerate() {
        let name = format!("{name}-{at}");
        let balancer = json!({"Name": name, "Subnets": subnets[..3], "SecurityGroups": [group]});
        let balancer = aws.call("elbv2", "create_load_balancer", balancer);
        let targets = json!({"Name": name, "Protocol": "HTTP", "Port": 80, "VpcId": vpc});
        let targets = aws.call("elbv2", "create_target_group", targets);
        let listener = json!({
            "LoadBalancerArn": text(&balancer["LoadBalancers"][0]["LoadBalancerArn"]), "Protocol": "HTTP", "Port": 80,
            "DefaultActions": [{"Type": "forward", "TargetGroupArn": text(&targets["TargetGroups"][0]["TargetGroupArn"])}],
        });
        aws.call("elbv2", "create_listener", listener);
    }
    let nodes: Vec<String> = (0..10).map(|at| aws.instance(&private[at % 3], &[&groups[4]])).collect();
    aws.call(
        "ec2",
        "create_tags",
        json!({"Resources": nodes, "Tags": [{"Key": cluster_key(&name), "Value": "owned"}]}),
    );
    nodes
}
