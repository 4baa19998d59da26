name: Image

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  image:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - name: Build the image and wait until it is healthy
        run: docker compose up --build --detach --wait
      - name: Load the learning page in a browser
        run: |
          google-chrome --headless --virtual-time-budget=30000 --dump-dom http://127.0.0.1:8050/ > page.html
          grep -q "best linear 0.204" page.html
      - name: Show the server's log
        if: always()
        run: docker compose logs
