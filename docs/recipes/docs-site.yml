# Builds a site, indexes it, and publishes both to GitHub Pages.
name: Site

on:
  push:
    branches: [main]

permissions:
  contents: read

concurrency: pages

env:
  # The folder that your generator writes.
  SITE: site

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci
      # Your generator's own steps go here.
      - run: npm run build
      - run: npx --no -- asked-before index "$SITE" --out "$SITE/faq.index"
      - run: cp -RL node_modules/asked-before "$SITE/"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ env.SITE }}

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
