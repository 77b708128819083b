site_name: Parcels
theme:
  name: mkdocs
  # It would come from another host.
  highlightjs: false
markdown_extensions:
  - toc:
      permalink: true
extra_css: [tall.css]
