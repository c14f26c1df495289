FROM rust:1.95-slim-bookworm AS build
WORKDIR /src
COPY . .
# target/ is not cached: Cargo goes by modification times, and would miss a change to older files.
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    cargo build --release --locked --bin lastmove \
    && install --strip target/release/lastmove /lastmove

# For `judge` and `league` on a computer that has no sandbox: docker build --target course
FROM rust:1.95-slim-bookworm AS course
RUN apt-get update \
    && apt-get install --yes --no-install-recommends default-jdk-headless g++ nodejs python3 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /lastmove /usr/local/bin/lastmove
ENV LANG=C.UTF-8
ENTRYPOINT ["lastmove"]

FROM debian:bookworm-slim
# The certificates are for TLS to PostgreSQL and NATS, and curl is for the health check.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home lastmove \
    && install --directory --owner lastmove --group lastmove --mode 700 /data
COPY --from=build /lastmove /usr/local/bin/lastmove

USER 10001:10001
WORKDIR /data
VOLUME /data
ENV LASTMOVE_LISTEN=0.0.0.0:7070 LASTMOVE_DATABASE=/data/lastmove.db LASTMOVE_IN_CONTAINER=1
EXPOSE 7070
HEALTHCHECK --interval=5s --timeout=3s --start-period=30s \
    CMD curl --fail --silent --show-error --noproxy '*' "http://127.0.0.1:${LASTMOVE_LISTEN##*:}/readyz"
ENTRYPOINT ["lastmove"]
CMD ["serve"]
