# Summarises each latency histogram in a Prometheus exposition that has several observations.

function series(suffix,    name) {
  name = $1
  sub(suffix, "", name)
  return name
}

$1 ~ /^posewire_.*_seconds_count/ && $2 > 1 {
  names[++total] = series("_count")
  count[names[total]] = $2
}

$1 ~ /^posewire_.*_seconds_sum/ { sum[series("_sum")] = $2 }

END {
  printf "%10s %8s  %s\n", "mean (us)", "count", "histogram"
  for (i = 1; i <= total; i++) {
    name = names[i]
    printf "%10.1f %8d  %s\n", 1e6 * sum[name] / count[name], count[name], name
  }
}
