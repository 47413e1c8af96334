# Add the tools that your `setup` and `check` commands need. `forgeline package` keeps this file once it is edited.
FROM node:26-trixie-slim

# tini passes SIGTERM on and reaps the processes that commands leave. bubblewrap works only where the container may
# create user namespaces, which Docker's and Kubernetes' default profiles do not allow.
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates git tini \
  && rm -rf /var/lib/apt/lists/*

COPY forgeline-package /opt/forgeline/forgeline-package
COPY entrypoint.sh /opt/forgeline/entrypoint.sh
RUN chmod -R a+rX /opt/forgeline

USER 1000:1000
ENV HOME=/tmp
WORKDIR /tmp
ENTRYPOINT ["tini", "--", "sh", "/opt/forgeline/entrypoint.sh"]
CMD ["run"]
