apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: blue.example.test
spec:
  cloudProvider: aws
  kubernetesVersion: 1.32.4
  networkID: vpc-26f6967e7893f57fd
  networkCIDR: 10.0.0.0/16
  subnets:
    - name: us-east-1a
      type: Private
      zone: us-east-1a
      cidr: 10.0.20.0/24
      egress: nat-2400c49b5539ac5ba
    - name: utility-us-east-1a
      type: Utility
      zone: us-east-1a
      id: subnet-5eb46c5296f62e338
    - name: utility-us-east-1b
      type: Utility
      zone: us-east-1b
      id: subnet-e048c07dd7753eda8
