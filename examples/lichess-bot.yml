# A bot that plays like a person rated 1600 on Lichess. Save this as lichess-bot's config.yml, with your bot account's token.
token: "xxxxxxxxxxxxxxxx"
url: "https://lichess.org/"

engine:
  dir: "./engines/" # Copy the degroot program into this folder.
  name: "degroot"
  protocol: "uci"
  ponder: false
  uci_options:
    UCI_LimitStrength: true
    UCI_Elo: 1600
    RatingScale: lichess
    HumanTime: true
    Move Overhead: 200

challenge:
  concurrency: 1
  variants: [standard]
  time_controls: [blitz, rapid, classical]
  modes: [casual, rated]
