# shellcheck shell=bash
# Checks deploy/ with the programs that read it. The tests are in tests/deploy.

need_cluster_tools() {
  local packages=(kubernetes-helm=4.2 kubernetes-server=1.34 kubernetes-client=1.34 etcd docker-compose)
  local folder=$POSEWIRE_CACHE/cluster-1.34
  PATH=$PATH:$folder/bin
  have helm && have kube-apiserver && have kubectl && have etcd && have docker-compose && return 0
  have micromamba || fail "put micromamba on the PATH, or these programs: ${packages[*]}"
  say "Installing with micromamba into $folder: ${packages[*]}"
  micromamba create -q -y -p "$folder" -c conda-forge "${packages[@]}"
}

deployment() {
  build_programs
  need_packages openssl python3
  need_services
  need_prometheus
  need_grpcurl
  need_cluster_tools
  (cd tests/deploy && PYTHONPATH=../support_python python3 -B -m unittest --verbose "$@")
}
