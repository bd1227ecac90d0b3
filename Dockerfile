# The server, the command line and the demo character, on nothing but the libraries that they load,
# which are the current ones of environment.yml. It builds with or without BuildKit.
#
#   docker build -t posewire .
#   docker run -d --name posewire -p 127.0.0.1:50051:50051 -p 127.0.0.1:9464:9464 posewire
#   docker exec posewire posewire demo --server 127.0.0.1:50051

# Any Debian with micromamba will do. Only its C library reaches the image.
ARG BASE=docker.io/mambaorg/micromamba:2

FROM $BASE AS toolchain
USER root
COPY environment.yml /
RUN micromamba env create --quiet --yes --prefix /opt/posewire --file /environment.yml
ENV PATH=/opt/posewire/bin:$PATH LANG=C.UTF-8

FROM toolchain AS build
# For getting the viewer's libraries from a mirror of npm's registry.
ARG NPM_CONFIG_REGISTRY
ARG NODE_EXTRA_CA_CERTS
COPY . /src
RUN cd /src \
 && cmake -S . -B build -G Ninja -Wno-author -DCMAKE_PREFIX_PATH=/opt/posewire \
      -DPOSEWIRE_BUILD_TESTS=OFF \
 && CCACHE_DISABLE=1 cmake --build build --parallel "$(nproc)" --target installable \
 && tools/image_root.sh build /opt/posewire /image \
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
# The store, the recordings and the token.
VOLUME /data
WORKDIR /data
EXPOSE 50051 9464
# It asks the health port, which needs neither TLS nor a token.
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s CMD ["posewire", "health"]
ENTRYPOINT ["posewire-server"]
