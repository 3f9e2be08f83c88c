FROM node:22-bookworm-slim AS build
WORKDIR /build
COPY . .
RUN npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts && rm -rf .next/cache

FROM node:22-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node /data
COPY --from=build /build /opt/botsheriff
RUN chmod +x /opt/botsheriff/dist/cli.js && ln -s /opt/botsheriff/dist/cli.js /usr/local/bin/botsheriff
USER node
ENV BOTSHERIFF_DATA=/data
VOLUME /data
EXPOSE 3000
ENTRYPOINT ["botsheriff"]
CMD ["serve", "--host", "0.0.0.0"]
