# The manual as a site. `zensical serve` shows it, and `zensical build --strict` checks it and writes build/site.
site_name: boun-ti
site_description: What a mass of microblog posts is about, in Wikipedia titles
site_dir: build/site

nav:
  - Home: index.md
  - tutorial.md
  - Guides:
      - guides/indexes.md
      - guides/posts.md
      - guides/topics.md
      - guides/stories.md
      - guides/shares.md
      - guides/themes.md
      - guides/reports.md
      - guides/hashtags.md
      - guides/links.md
      - guides/python.md
      - guides/languages.md
      - guides/streams.md
      - guides/large-archives.md
      - guides/judging.md
  - Reference:
      - reference/commands.md
      - reference/python.md
      - reference/posts.md
      - reference/results.md
      - reference/codebook.md
      - reference/views.md
      - reference/streams.md
      - reference/sources.md
      - reference/shell.md
      - reference/http-api.md
      - reference/index-format.md
      - reference/stored-files.md
  - Method:
      - method/accuracy.md
      - method/speed.md
      - method/linking.md
      - method/ranking.md
      - method/stories.md
      - method/shares.md
      - method/hashtags.md
      - method/languages.md
      - method/paper.md
      - method/scoring.md
      - method/building.md

theme:
  font: false # The default fonts come from Google.
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default }
    - { media: "(prefers-color-scheme: dark)", scheme: slate }

extra_css: [site.css]

markdown_extensions:
  - attr_list
  - tables
  - toc: { permalink: true, toc_depth: 3 }
  - pymdownx.highlight
  - pymdownx.superfences
  - mkdocs-click

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            extensions: [docs/.site/public_calls.py]
            docstring_section_style: list
            filters: ["!^_"]
            heading_level: 2
            members_order: source
            separate_signature: true
            show_bases: false
            show_overloads: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
