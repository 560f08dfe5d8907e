# 'make e2e-peers-build' gives this a folder with the compiled program.
FROM scratch
COPY disk-registry /
# The user of CDI's importer, who owns the disks that it writes.
USER 107
ENTRYPOINT ["/disk-registry"]
