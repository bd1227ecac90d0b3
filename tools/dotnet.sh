# shellcheck shell=bash
# Builds, checks and packs the .NET binding. It asks no NuGet feed for anything.

need_dotnet() {
  # Later SDKs fetch .NET Standard's reference assemblies from a feed.
  local version=8.0
  local folder=$POSEWIRE_CACHE/dotnet-$version
  export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=false \
    DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 \
    DOTNET_CLI_HOME=$POSEWIRE_CACHE/dotnet-home
  # No build server is left running, and no earlier package of the same version is reused.
  export MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false NUGET_PACKAGES=${scratch:?}/nuget
  have dotnet && [[ $(dotnet --version) == "$version".* ]] && return 0
  export DOTNET_ROOT=$folder/lib/dotnet
  PATH=$DOTNET_ROOT:$PATH
  [[ ! -x $DOTNET_ROOT/dotnet ]] || return 0
  have micromamba || fail "put the .NET SDK $version on the PATH, or micromamba to install it with"
  say "Installing the .NET SDK $version with micromamba into $folder"
  micromamba create -q -y -p "$folder" -c conda-forge "dotnet-sdk=$version"
}

# format_csharp [OPTION...]
format_csharp() {
  local folder
  need_dotnet
  for folder in client/dotnet tests/dotnet; do
    dotnet format whitespace "$folder" --folder "$@"
  done
}

# check_dotnet_package BUNDLE: runs the manual's first program in an empty folder, on the package.
check_dotnet_package() {
  local feed=$PWD/build/dotnet folder=$scratch/game
  mkdir "$folder"
  cp "$1" "$folder/hero.pwb"
  awk '/^```/ { if (inside) exit; inside = $0 == "```csharp"; next } inside' docs/dotnet.md \
    >"$folder/Program.cs"
  cp tests/dotnet/Game.csproj.in "$folder/Game.csproj"
  (cd "$folder" && dotnet restore --verbosity quiet --source "$feed" && dotnet run --no-restore) |
    tee "$scratch/hits"
  grep -qE '^server: hit the head at [0-9.]+ m$' "$scratch/hits" || fail "the server's shot missed"
  cmp <(sed -n 's/^server//p' "$scratch/hits") <(sed -n 's/^client//p' "$scratch/hits")
}

# check_dotnet FOLDER: the checks, on the native build in that folder.
check_dotnet() {
  export PosewireBuild=$1
  need_dotnet
  say "The .NET binding's tests"
  "$1/bin/posewire" bundle "$1"/share/posewire/demo/hero.{glb,yaml} --out "$scratch/hero.pwb"
  dotnet run --configuration Release --project tests/dotnet -- \
    "$scratch/hero.pwb" "$1/tests/long_scenario.json"
  say "Its package, in build/dotnet"
  rm -f build/dotnet/*.nupkg
  dotnet pack --verbosity quiet --no-build client/dotnet
  check_dotnet_package "$scratch/hero.pwb"
}

dotnet_binding() {
  build long_scenario_log installable
  check_dotnet "$PWD/build"
}
