# From the repository's root: docker build -f deploy/docker/Dockerfile -t sightline .
FROM debian:12-slim AS build
COPY deploy/packages/build.txt /packages.txt
RUN apt-get update \
    && grep -v '^#' /packages.txt | xargs apt-get install -y --no-install-recommends dpkg-dev file
COPY . /source
RUN cmake -S /source -B /build -G Ninja -DBUILD_TESTING=OFF && cmake --build /build --target package

FROM debian:12-slim
RUN --mount=from=build,source=/build,target=/build apt-get update \
    && apt-get install -y --no-install-recommends /build/sightline_*.deb \
    && rm -r /var/lib/apt/lists/*
USER 65532:65532
EXPOSE 7370 9370
# Beyond loopback, the daemon needs --token-file or --insecure among the arguments.
ENTRYPOINT ["sightlined", "--listen", "0.0.0.0:7370", "--metrics", "0.0.0.0:9370", "--log-format", "json"]
CMD ["--token-file", "/run/secrets/sightline-tokens", "/usr/share/sightline/sample/sample.json"]
