# Forgeline works on its own code. Nothing is spent until a model key is added as a secret, and forks get no secrets.
setup: npm ci
check: npm run lint && npm run typecheck && npm test
limits: { usd_per_job: 2, usd_per_project: 10, usd_per_day: 10 }
