# One node on SQLite, at http://localhost:7070. deploy/ has the cluster.
name: lastmove

services:
  lastmove:
    build: .
    image: lastmove
    pull_policy: build
    ports:
      # LASTMOVE_PUBLISH=0.0.0.0:7070 lets other devices in.
      - ${LASTMOVE_PUBLISH:-127.0.0.1:7070}:7070
    # Passed on if they are set, as in a file called .env.
    environment:
      - LASTMOVE_PUBLIC_URL
      - LASTMOVE_TRUSTED_PROXY
      - LASTMOVE_SITE_NAME
      - LASTMOVE_CONTACT
      - LASTMOVE_NO_CHAT
      - LASTMOVE_RETENTION_DAYS
      - LASTMOVE_LOG
    volumes:
      - data:/data
    restart: unless-stopped
    stop_grace_period: 20s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]

volumes:
  data:
