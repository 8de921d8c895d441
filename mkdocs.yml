site_name: conformal-shift
use_directory_urls: false # so that the site opens from a folder
theme: {name: readthedocs, highlightjs: false, search_index_only: true}
extra_css: [style.css]
extra_javascript: [search.js]
hooks: [docs/search_hook.py]
exclude_docs: |
  *.py
  __pycache__/
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            show_source: false
            show_bases: false
            show_root_toc_entry: false
            inherited_members: true
            merge_init_into_class: true
            heading_level: 3
nav:
  - index.md
  - running.md
  - walkthrough.md
  - methods.md
  - online.md
  - own-data.md
  - forecasts.md
  - questions.md
  - experiment.md
  - files.md
  - teaching.md
  - config.md
  - outputs.md
  - cluster.md
  - benchmarks.md
  - departures.md
  - api.md
  - adding-a-paper.md
