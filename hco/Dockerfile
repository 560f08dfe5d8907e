# The image that 'make images' builds, for those who need a container engine to build it:
#   docker build -f hco/Dockerfile --build-arg VERSION=<version> bin/release/<version>
FROM scratch
ARG TARGETARCH
ARG VERSION
LABEL org.opencontainers.image.title=hco-operator
LABEL org.opencontainers.image.vendor=Keelson
LABEL org.opencontainers.image.version=$VERSION
COPY linux-$TARGETARCH/hco-operator /hco-operator
USER 65532:65532
ENTRYPOINT ["/hco-operator"]
