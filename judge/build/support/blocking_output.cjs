// Node queues in memory what a full pipe will not take, and process.exit() drops that queue.
// With blocking writes, its output behaves as it does in a file or a terminal.
for (const stream of [process.stdout, process.stderr]) {
  if (stream._handle && stream._handle.setBlocking) stream._handle.setBlocking(true);
}
