# The image that 'make images' builds, for those who need a container engine to build it:
#   docker build -f ssp/Dockerfile --build-arg VERSION=<version> bin/release/<version>
FROM scratch
ARG TARGETARCH
ARG VERSION
LABEL org.opencontainers.image.title=ssp-operator
LABEL org.opencontainers.image.vendor=Keelson
LABEL org.opencontainers.image.version=$VERSION
COPY linux-$TARGETARCH/ssp-operator /ssp-operator
USER 65532:65532
ENTRYPOINT ["/ssp-operator"]
