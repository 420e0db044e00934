# The built-in competitions. config.yaml may change the fields that it has in common with these.
competitions:
  afl: {name: AFL, sport: afl, timezone: Australia/Melbourne, history_from: 2012, sources: [squiggle, afltables]}
  epl:
    name: Premier League
    division: E0
    below: championship
    sources: [football_data, football_data_fixtures, premier_league, openfootball]
    match_page_seasons: 4
  championship: {name: Championship, division: E1}
  bundesliga: {name: Bundesliga, division: D1, timezone: Europe/Berlin, below: bundesliga2}
  bundesliga2: {name: 2. Bundesliga, division: D2, timezone: Europe/Berlin}
  laliga: {name: La Liga, division: SP1, timezone: Europe/Madrid, below: laliga2}
  laliga2: {name: Segunda División, division: SP2, timezone: Europe/Madrid}
  seriea: {name: Serie A, division: I1, timezone: Europe/Rome, below: serieb}
  serieb: {name: Serie B, division: I2, timezone: Europe/Rome}
  ligue1: {name: Ligue 1, division: F1, timezone: Europe/Paris, below: ligue2}
  ligue2: {name: Ligue 2, division: F2, timezone: Europe/Paris}

# Clubs as Squiggle or football-data.co.uk name them, with their other spellings. Case, accents, punctuation and "FC"
# never matter. Spellings that are not here are learnt from the fixtures that sources share.
clubs:
  afl:
    Adelaide: [ADE, Adelaide Crows, Kuwarna]
    Brisbane Lions: [BRL, BRB, Brisbane, Brisbane Bears]
    Carlton: [CAR]
    Collingwood: [COL]
    Essendon: [ESS]
    Fitzroy: [FIT]
    Fremantle: [FRE, Walyalup]
    Geelong: [GEE, Geelong Cats]
    Gold Coast: [GCS, Gold Coast Suns]
    Greater Western Sydney: [GWS, GWS Giants]
    Hawthorn: [HAW]
    Melbourne: [MEL, Narrm]
    North Melbourne: [NTH, Kangaroos]
    Port Adelaide: [PTA, Yartapuulti]
    Richmond: [RIC]
    St Kilda: [STK, Euro-Yroke]
    Sydney: [SYD, South Melbourne, Sydney Swans]
    University: [UNI]
    West Coast: [WCE, Waalitj Marawar, West Coast Eagles]
    Western Bulldogs: [WBD, Footscray]
  E:
    Arsenal: []
    Aston Villa: []
    Birmingham: [Birmingham City]
    Blackburn: [Blackburn Rovers]
    Bolton: [Bolton Wanderers]
    Bournemouth: []
    Brentford: []
    Brighton: [Brighton and Hove Albion]
    Burnley: []
    Cardiff: [Cardiff City]
    Chelsea: []
    Coventry: [Coventry City]
    Crystal Palace: []
    Everton: []
    Fulham: []
    Huddersfield: [Huddersfield Town]
    Hull: [Hull City]
    Ipswich: [Ipswich Town]
    Leeds: [Leeds United]
    Leicester: [Leicester City]
    Liverpool: []
    Luton: [Luton Town]
    Man City: [Manchester City]
    Man United: [Manchester United]
    Middlesbrough: []
    Newcastle: [Newcastle United]
    Norwich: [Norwich City]
    Nott'm Forest: [Nottingham Forest]
    QPR: [Queens Park Rangers]
    Sheffield United: []
    Southampton: []
    Stoke: [Stoke City]
    Sunderland: []
    Swansea: [Swansea City]
    Tottenham: [Tottenham Hotspur]
    Watford: []
    West Brom: [West Bromwich Albion]
    West Ham: [West Ham United]
    Wigan: [Wigan Athletic]
    Wolves: [Wolverhampton Wanderers]
