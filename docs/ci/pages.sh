#!/usr/bin/env bash
# Restores the database from a git branch, pulls, publishes to ./public and saves it again, for the scheduled jobs of
# ../publish.md. A cache would be evicted some day, and take the history along.
#
# DATABASE_URL            an empty Postgres database, no newer than pg_dump
# ROCM_PAGES_REMOTE       the repository that keeps the state (default: origin)
# ROCM_PAGES_BRANCH       its branch (default: rocm-health-state)
# ROCM_PAGES_URL          the site's address
# ROCM_PAGES_MAY_START    true in a run that a person started. No other run starts without a state.
# ROCM_PAGES_WARN_MB      the size of the state or the site above which the job warns (default: 700)
set -euo pipefail

refuse() {
  echo "rocm-health: $1" >&2
  exit 2
}

[[ ${DATABASE_URL:-} ]] || refuse 'Set DATABASE_URL to an empty Postgres database.'
remote=${ROCM_PAGES_REMOTE:-origin}
branch=refs/heads/${ROCM_PAGES_BRANCH:-rocm-health-state}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

listed=$(git ls-remote "$remote" "$branch") || refuse 'The repository does not answer, so the state is unknown.'
last=${listed%%[[:space:]]*}
if [[ $last ]]; then
  git fetch --quiet --depth 1 "$remote" "$last"
  git ls-tree --format '%(objectname)' "$last" | xargs -n 1 git cat-file blob |
    pg_restore --no-owner --no-privileges --single-transaction --dbname "$DATABASE_URL"
elif [[ ${ROCM_PAGES_MAY_START:-} != true ]]; then
  refuse "There is no ${branch#refs/heads/} branch. Bring it back, or start this job by hand to begin a new history."
else
  echo "rocm-health: There is no ${branch#refs/heads/} branch, so a new history begins." >&2
fi

# A source that fails keeps its last snapshot, and the pages say so.
rocm-health pull --prune || touch pull-failed
# Only a worker would do this by itself. A branch cannot grow for ever, so history is thinned even without "retention".
rocm-health prune --days 30 --older monthly --unless-set
# The branch may be as public as the site, so data that publish refuses must not get there either.
rocm-health publish public ${ROCM_PAGES_URL:+--url "$ROCM_PAGES_URL"}

# GitHub takes no file over 100 MB. The commit has no parent, so the repository does not grow by a dump a day.
pg_dump --format custom --exclude-table-data '"Token"' --exclude-table-data '"Session"' --dbname "$DATABASE_URL" |
  split --bytes 45M --suffix-length 3 - "$work/dump."
for kept in "$work" public; do
  size=$(du --summarize --block-size 1M "$kept" | cut -f 1)
  ((size <= ${ROCM_PAGES_WARN_MB:-700})) ||
    echo "::warning::The $([[ $kept == public ]] && echo site || echo state) takes $size MB, and forges allow about 1 GB." \
      'Set a shorter "retention" in rocm-health.yaml, or follow fewer releases.'
done
tree=$(for part in "$work"/dump.*; do
  printf '100644 blob %s\t%s\n' "$(git hash-object -w --no-filters "$part")" "${part##*/}"
done | git mktree)
state=$(git -c user.name=rocm-health -c user.email=rocm-health@invalid commit-tree --no-gpg-sign -m 'Keep the state [skip ci]' "$tree")
git push --quiet --force-with-lease="$branch:$last" "$remote" "$state:$branch"
