// boardgame.io on Postgres with a minimal draw-and-discard game.
// `serve DATABASE_URL PORT` runs its server; `load PORT TABLES SECONDS` plays on it and prints moves a second.
const { Server } = require("boardgame.io/server");
const { LobbyClient } = require("boardgame.io/client");
const { PlayerView } = require("boardgame.io/core");
const { PostgresStore } = require("bgio-postgres");
const { io } = require("socket.io-client");

const game = {
  name: "rummy",
  setup: ({ random }) => {
    const stock = random.Shuffle([...Array(52).keys()]);
    return { players: { 0: stock.splice(0, 10), 1: stock.splice(0, 10) }, pile: [], secret: stock };
  },
  playerView: PlayerView.STRIP_SECRETS,
  disableUndo: true,
  turn: { minMoves: 2, maxMoves: 2 },
  moves: {
    draw: ({ G, playerID }) => {
      G.players[playerID].push(G.secret.pop() ?? G.pile.shift());
    },
    discard: ({ G, playerID }) => {
      G.pile.push(G.players[playerID].shift());
    },
  },
};

function serve(databaseUrl, port) {
  const server = Server({ games: [game], db: new PostgresStore(databaseUrl, { logging: false }), origins: false });
  const listen = server.app.listen.bind(server.app);
  server.app.listen = (number, ready) => listen(number, "127.0.0.1", ready);
  server.run(Number(port));
}

// Speaks the socket protocol itself: the library's client would apply each move again, on the same cores.
async function load(port, tables, seconds) {
  const address = `http://127.0.0.1:${port}`;
  const lobby = new LobbyClient({ server: address });
  setTimeout(() => process.exit(1), (Number(seconds) + 60) * 1000);
  const starts = [];
  let answered = 0;
  for (let table = 0; table < Number(tables); table++) {
    const { matchID } = await lobby.createMatch(game.name, { numPlayers: 2 });
    // Both join before either connects, since a connection rewrites the list of players.
    const seats = [];
    for (const playerName of ["Ann", "Bo"]) seats.push(await lobby.joinMatch(game.name, matchID, { playerName }));
    for (const { playerID, playerCredentials: credentials } of seats) {
      const socket = io(`${address}/${game.name}`, { forceNew: true, transports: ["websocket"] });
      const play = (state) => {
        if (state.ctx.currentPlayer !== playerID) return;
        const payload = { type: state.ctx.numMoves ? "discard" : "draw", args: [], playerID, credentials };
        socket.emit("update", { type: "MAKE_MOVE", payload }, state._stateID, matchID, playerID);
      };
      socket.on("update", (_, state) => {
        answered += playerID === "0" ? 1 : 0;
        play(state);
      });
      socket.emit("sync", matchID, playerID, credentials, 2);
      const state = await new Promise((synced) => socket.once("sync", (_, data) => synced(data.state)));
      starts.push(() => play(state));
    }
  }
  const sleep = (time) => new Promise((woken) => setTimeout(woken, time * 1000));
  for (const start of starts) start();
  await sleep(2);
  const before = answered;
  await sleep(Number(seconds));
  console.log(JSON.stringify({ rate: (answered - before) / Number(seconds) }));
  process.exit(0);
}

const [mode, ...parameters] = process.argv.slice(2);
({ serve, load })[mode](...parameters);
