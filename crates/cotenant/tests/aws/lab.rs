//! Other tests rest on the proxy being as strict as AWS, so that is tested too.

use cotenant_lab::aws::{Aws, items, text};
use serde_json::{Value, json};

#[track_caller]
fn refusal(aws: &Aws, operation: &str, parameters: Value) -> String {
    aws.try_call("ec2", operation, parameters).expect_err("AWS refuses this").code
}

fn interfaces(aws: &Aws) -> Vec<Value> {
    items(&aws.call("ec2", "describe_network_interfaces", json!({}))["NetworkInterfaces"]).to_vec()
}

#[test]
fn an_instance_holds_its_subnet_and_group_until_it_is_terminated() {
    let aws = Aws::start();
    let vpc = aws.vpc();
    let (subnet, group, referring) = (aws.subnet(&vpc, 0), aws.group(&vpc, "nodes"), aws.group(&vpc, "database"));
    let instance = aws.instance(&subnet, &[&group]);
    let table = aws.call("ec2", "create_route_table", json!({"VpcId": vpc}))["RouteTable"]["RouteTableId"].clone();
    aws.call("ec2", "associate_route_table", json!({"RouteTableId": table, "SubnetId": subnet}));
    assert_eq!(refusal(&aws, "delete_subnet", json!({"SubnetId": subnet})), "DependencyViolation");
    assert_eq!(refusal(&aws, "delete_security_group", json!({"GroupId": group})), "DependencyViolation");

    let rule = json!({"IpProtocol": "tcp", "FromPort": 1, "ToPort": 1, "UserIdGroupPairs": [{"GroupId": group}]});
    aws.call("ec2", "authorize_security_group_ingress", json!({"GroupId": referring, "IpPermissions": [rule]}));
    aws.call("ec2", "terminate_instances", json!({"InstanceIds": [instance]}));
    assert!(!aws.exists(&instance) && interfaces(&aws).is_empty());
    assert_eq!(refusal(&aws, "delete_security_group", json!({"GroupId": group})), "DependencyViolation");

    aws.call("ec2", "delete_subnet", json!({"SubnetId": subnet}));
    aws.call("ec2", "delete_route_table", json!({"RouteTableId": table}));
    assert_eq!(refusal(&aws, "delete_vpc", json!({"VpcId": vpc})), "DependencyViolation");
    for id in [referring, group] {
        aws.call("ec2", "delete_security_group", json!({"GroupId": id}));
    }
    aws.call("ec2", "delete_vpc", json!({"VpcId": vpc}));
    assert!(!aws.exists(&vpc));
}

#[test]
fn a_nat_gateway_holds_its_address_and_the_internet_gateway() {
    let aws = Aws::start();
    let vpc = aws.vpc();
    let attachment = json!({"VpcId": vpc, "InternetGatewayId": aws.internet_gateway(&vpc)});
    let (gateway, address) = aws.nat_gateway(&aws.subnet(&vpc, 0));
    let interface = &interfaces(&aws)[0];
    assert_eq!((text(&interface["Status"]), &interface["RequesterManaged"]), ("in-use", &json!(true)));
    assert_eq!(refusal(&aws, "release_address", json!({"AllocationId": address})), "InvalidIPAddress.InUse");
    assert_eq!(refusal(&aws, "detach_internet_gateway", attachment.clone()), "DependencyViolation");

    aws.call("ec2", "delete_nat_gateway", json!({"NatGatewayId": gateway}));
    assert!(interfaces(&aws).is_empty());
    aws.call("ec2", "release_address", json!({"AllocationId": address}));
    aws.call("ec2", "detach_internet_gateway", attachment);
}

#[test]
fn load_balancers_and_endpoints_have_interfaces_and_a_cluster_names_its_vpc() {
    let aws = Aws::start();
    let vpc = aws.vpc();
    let (subnets, group) = ([aws.subnet(&vpc, 0), aws.subnet(&vpc, 1)], aws.group(&vpc, "web"));
    let made = aws.call(
        "elbv2",
        "create_load_balancer",
        json!({"Name": "web", "Subnets": subnets, "SecurityGroups": [group]}),
    );
    assert_eq!(interfaces(&aws).iter().filter(|own| text(&own["Description"]).starts_with("ELB app/web/")).count(), 2);
    assert_eq!(refusal(&aws, "delete_security_group", json!({"GroupId": group})), "DependencyViolation");
    aws.call("elbv2", "delete_load_balancer", json!({"LoadBalancerArn": made["LoadBalancers"][0]["LoadBalancerArn"]}));
    assert!(interfaces(&aws).is_empty());

    let endpoint = json!({
        "VpcId": vpc, "VpcEndpointType": "Interface", "ServiceName": "com.amazonaws.us-east-1.sts",
        "SubnetIds": [subnets[0]], "SecurityGroupIds": [group],
    });
    aws.call("ec2", "create_vpc_endpoint", endpoint);
    assert_eq!(interfaces(&aws)[0]["Status"], "in-use");
    assert_eq!(refusal(&aws, "delete_security_group", json!({"GroupId": group})), "DependencyViolation");

    let cluster =
        json!({"name": "green", "roleArn": aws.role_arn("eks"), "resourcesVpcConfig": {"subnetIds": subnets}});
    aws.call("eks", "create_cluster", cluster);
    assert_eq!(
        aws.call("eks", "describe_cluster", json!({"name": "green"}))["cluster"]["resourcesVpcConfig"]["vpcId"],
        vpc
    );
}

#[test]
fn accounts_are_apart() {
    let aws = Aws::start();
    let (vpc, other) = (aws.vpc(), aws.another_account());
    aws.tag(&vpc, "team", "network");
    assert_eq!(aws.tags(&vpc)["team"], "network");
    assert!(aws.exists(&vpc) && !other.exists(&vpc));
    let bucket = aws.bucket();
    aws.put_object(&bucket, "a/b", "text");
    assert_eq!((aws.object(&bucket, "a/b"), aws.object(&bucket, "a/c")), (Some("text".into()), None));
}
