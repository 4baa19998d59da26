services:
  lvqdash:
    build: .
    image: lvqdash
    pull_policy: build
    ports:
      - "8050:8050"
    environment:
      LVQDASH_CACHE_MB: "200"
      # For lessons of your own, take the # from this line and from the volume below.
      # LVQDASH_CONTENT_DIR: /content
      # LVQDASH_URL_PREFIX: /lvq
      # LVQDASH_EMBED_ORIGINS: https://courses.example.org
    # volumes:
    #   - ./my-lessons:/content:ro
    read_only: true
    tmpfs:
      - /tmp:size=400m
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
