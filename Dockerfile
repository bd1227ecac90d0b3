# The server, the command line and the demo character, on nothing but the libraries that they load.
# /data holds the store and recordings: mount a volume there to keep them.
#
#   docker build -t posewire .
#   docker run --rm -p 127.0.0.1:50051:50051 -p 127.0.0.1:9464:9464 posewire

ARG BASE=docker.io/library/debian:12-slim

FROM $BASE AS toolchain
COPY tools/packages.txt /
RUN apt-get update -qq \
 && grep -v '^#' /packages.txt \
  | DEBIAN_FRONTEND=noninteractive xargs apt-get install -y -qq --no-install-recommends

FROM toolchain AS build
ARG CCACHE_DIR=/ccache
# For getting the viewer's libraries from a mirror of npm's registry.
ARG NPM_CONFIG_REGISTRY
ARG NODE_EXTRA_CA_CERTS
COPY . /src
RUN --mount=type=cache,target=/ccache --mount=type=cache,target=/root/.npm \
    cd /src \
 && export LANG=C.UTF-8 \
 && cmake -S . -B build -G Ninja -DPOSEWIRE_BUILD_TESTS=OFF \
 && cmake --build build --parallel "$(nproc)" --target installable \
 && tools/image_root.sh /image \
 && rm -r build

FROM scratch
LABEL org.opencontainers.image.title="Posewire" \
      org.opencontainers.image.description="Animation graphs and skeletal poses over gRPC" \
      org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /image /
ENV PATH=/usr/bin \
    POSEWIRE_LISTEN=0.0.0.0:50051 \
    POSEWIRE_METRICS_LISTEN=0.0.0.0:9464 \
    POSEWIRE_HEALTH_LISTEN=127.0.0.1:50052 \
    POSEWIRE_DATA_DIR=/data \
    POSEWIRE_PRELOAD=/usr/share/posewire/preload \
    POSEWIRE_SERVER=127.0.0.1:50051
USER 65532:65532
WORKDIR /data
EXPOSE 50051 9464
# It asks the health port, which needs neither TLS nor a token.
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["posewire", "health"]
ENTRYPOINT ["posewire-server"]
