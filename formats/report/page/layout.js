// Positions in the unit square for `n` nodes and their links, each a pair of node numbers.

function hopDistances(n, links) {
  const near = Array.from({length: n}, () => []);
  for (const [a, b] of links) {
    near[a].push(b);
    near[b].push(a);
  }
  const distances = near.map((_, start) => {
    const hops = new Array(n).fill(-1);
    hops[start] = 0;
    const queue = [start];
    for (const node of queue) {
      for (const next of near[node]) {
        if (hops[next] >= 0) continue;
        hops[next] = hops[node] + 1;
        queue.push(next);
      }
    }
    return hops;
  });
  const apart = Math.max(...distances.map((hops) => Math.max(...hops))) * 0.7 + 1;
  return distances.map((hops) => hops.map((d) => (d < 0 ? apart : d)));
}

/** Stress by annealed pairwise moves (Zheng, Pawar and Goodman): distances on the page follow hops. */
function stressLayout(n, links, widest = 3) {
  const distances = hopDistances(n, links);
  let state = 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const points = distances.map(() => [random(), random()]);
  const pairs = distances.flatMap((row, i) => row.slice(0, i).map((d, j) => [i, j, d, random()]));
  pairs.sort((a, b) => a[3] - b[3]);
  const rounds = 60;
  const longest = pairs.reduce((most, pair) => Math.max(most, pair[2]), 1);
  for (let round = 0; round < rounds; round++) {
    const step = longest ** 2 * (0.01 / longest ** 2) ** (round / (rounds - 1));
    for (const [i, j, d] of pairs) {
      const dx = points[i][0] - points[j][0];
      const dy = points[i][1] - points[j][1];
      const length = Math.hypot(dx, dy) || 1e-9;
      const move = (Math.min(1, step / d ** 2) * (length - d)) / (2 * length);
      points[i][0] -= move * dx;
      points[i][1] -= move * dy;
      points[j][0] += move * dx;
      points[j][1] += move * dy;
    }
  }
  return unitSquare(levelled(points, links), widest);
}

/** Turns the long axis horizontal, with most links pointing right. */
function levelled(points, links) {
  const centre = [0, 1].map((axis) => total(points, (point) => point[axis]) / points.length);
  const centred = points.map(([x, y]) => [x - centre[0], y - centre[1]]);
  const angle =
    Math.atan2(
      2 * total(centred, ([x, y]) => x * y),
      total(centred, ([x, y]) => x * x - y * y),
    ) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const turned = centred.map(([x, y]) => [x * cos + y * sin, y * cos - x * sin]);
  const sign = total(links, ([a, b]) => turned[b][0] - turned[a][0]) < 0 ? -1 : 1;
  return turned.map(([x, y]) => [sign * x, y]);
}

/** What is more than `widest` times as wide as tall stays flat, and is not stretched into a zigzag. */
function unitSquare(points, widest) {
  const scales = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    const low = Math.min(...values);
    return {low, size: Math.max(...values) - low};
  });
  const least = Math.max(scales[0].size / widest, 1e-9);
  return points.map((point) =>
    scales.map(({low, size}, axis) => 0.5 + (point[axis] - low - size / 2) / Math.max(size, least)),
  );
}

/** Lists of nodes side by side, each from top to bottom. */
function inColumns(columns) {
  const points = [];
  columns.forEach((nodes, x) =>
    nodes.forEach((node, y) => {
      points[node] = [
        x / (columns.length - 1),
        0.5 + (y - (nodes.length - 1) / 2) / Math.max(nodes.length - 1, 1),
      ];
    }),
  );
  return {points, sizes: columns.map((nodes) => nodes.length)};
}

/** Senders, middles and receivers; null unless every link goes on to the next column. */
function flowLayout(n, links) {
  const pays = new Set(links.map(([a]) => a));
  const paid = new Set(links.map(([, b]) => b));
  const stageOf = (node) => (!paid.has(node) ? 0 : pays.has(node) ? 1 : 2);
  const nodes = [...new Set([...links.flat(), ...new Array(n).keys()])];
  const columns = [0, 1, 2]
    .map((stage) => nodes.filter((node) => stageOf(node) === stage))
    .filter((column) => column.length > 0);
  const columnOf = (node) => columns.findIndex((column) => column.includes(node));
  const fits =
    links.length > 0 &&
    columns.every((column) => column.length <= 20) &&
    links.every(([a, b]) => columnOf(b) === columnOf(a) + 1);
  return fits ? inColumns(columns) : null;
}

/** A hub between its senders and its receivers, who spill over if they are many; or null. */
function starLayout(n, links) {
  const hub = links[0]?.find((node) => links.every((link) => link.includes(node)));
  if (hub === undefined || n < 15) return null;
  const senders = links.map(([a]) => a);
  const others = [...new Set([...senders, ...links.flat(), ...new Array(n).keys()])].filter(
    (node) => node !== hub,
  );
  const half = Math.ceil(others.length / 2);
  return inColumns([others.slice(0, half), [hub], others.slice(half)]);
}

/** The links that shape a drawing: all that are not faint, and enough others to hold it together. */
function skeletonOf(n, links) {
  const parts = [...new Array(n).keys()];
  const partOf = (node) => (parts[node] === node ? node : partOf(parts[node]));
  return links
    .filter(({ends, faint}) => {
      const [a, b] = ends.map(partOf);
      parts[a] = b;
      return !faint || a !== b;
    })
    .map((link) => link.ends);
}
