site_name: sonocline
site_description: Forecasts of the ocean's sound speed and thermocline, months ahead
use_directory_urls: false

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
  palette:
    primary: blue grey

nav:
  - Start: index.md
  - Guides:
      - Surveyor: guides/surveyor.md
      - Acoustician: guides/acoustician.md
      - Ocean scientist: guides/scientist.md
      - ML researcher: guides/researcher.md
  - Data:
      - data.md
      - observations.md
      - fetch.md
      - Seawater and the atlas: seawater.md
  - Tools and methods:
      - forecasting.md
      - The default model: auto.md
      - networks.md
      - thermocline.md
      - profiles.md
      - papers.md
      - reports.md
      - scale.md
  - Reference:
      - accuracy.md
      - speed.md
      - limits.md
      - architecture.md
      - api.md

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            filters: ["!^_", "!^(checked|evaluate)$"]
            heading_level: 3
            members_order: source
            separate_signature: true
            show_root_heading: true
            show_root_full_path: false
            show_source: false

validation:
  anchors: warn
  omitted_files: warn
