// windows_pipe PROGRAM [ARGUMENT...] passes its input to the program through a pipe of Windows. Wine cannot
// peek into one of Unix.
#include <cstdio>
#include <thread>

#include <fcntl.h>
#include <io.h>
#include <process.h>

int main(int /*argc*/, char** argv) {
  int ends[2];
  if (_pipe(ends, 4096, _O_BINARY | _O_NOINHERIT) != 0) return 127;
  const int input = _dup(0);
  _dup2(ends[0], 0);
  std::thread([input, pipe = ends[1]] {
    char block[4096];
    _setmode(input, _O_BINARY);
    for (int size = 0; (size = _read(input, block, sizeof block)) > 0;)
      _write(pipe, block, static_cast<unsigned>(size));
    _close(pipe);
  }).detach();
  _exit(static_cast<int>(_spawnv(_P_WAIT, argv[1], argv + 1)));
}
