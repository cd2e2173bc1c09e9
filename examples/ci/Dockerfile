# In the folder of sayso.toml: docker build --build-arg SAYSO_REPOSITORY=<sayso's Git address> -t acceptance-tests .
# List .env in .dockerignore, so that no secret goes into the image.
FROM rust:1-bookworm AS build
ARG SAYSO_REPOSITORY
RUN cargo install --locked --root /tool --git "$SAYSO_REPOSITORY" sayso

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates chromium-headless-shell fonts-liberation tzdata \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /tool/bin/sayso /usr/local/bin/
WORKDIR /tests
COPY . .
ENV CI=true
