apiVersion: v2
name: posewire
description: Animation graphs and skeletal poses for game servers, over gRPC
type: application
version: 1.0.0
appVersion: 1.0.0
# gRPC probes are stable from 1.27 on.
kubeVersion: ">=1.27.0-0"
keywords: [animation, games, grpc]
