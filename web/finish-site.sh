#!/bin/sh
# Trunk runs this on the staged site. It puts in the model named by ASKED_BEFORE_MODEL, if any, joins
# the JavaScript module, and gives one version to the files that Trunk gives no content hash, so
# that a redeploy never mixes old with new.
set -eu
site=$TRUNK_STAGING_DIR

cp "${ASKED_BEFORE_MODEL:-shared/model/asked-before.safetensors}" "$site/asked-before.safetensors"
cp web/js/asked-before.d.ts web/js/worker.js web/js/offline.js web/npm/package.json "$site"
cp web/npm/README.md LICENSE "$site"
grep -hv '^import ' web/js/client.js web/js/element.js >"$site/asked-before.js"

cd "$site"
engine='asked-before.js worker.js engine.js engine_bg.wasm documents.js documents_bg.wasm asked-before.safetensors'
for name in engine.js documents.js; do echo 'export const version = "SITE_VERSION";' >>"$name"; done
# shellcheck disable=SC2086 # The names are meant to be split.
version=$(cat index.html offline.js $engine | cksum | tr ' ' -)
files=$(find . -name 'site-*' -type f -o -path './snippets/*' -type f | sed 's|^\./||' | sort | tr '\n' ' ')
for name in $engine; do files="$files$name?v=$version "; done

for name in index.html asked-before.js worker.js engine.js documents.js offline.js; do
  sed "s|SITE_VERSION|$version|; s|SITE_FILES|${files% }|" "$name" >versioned
  mv versioned "$name"
done
