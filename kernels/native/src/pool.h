// The threads that share a kernel's work. Only one thread may call in.
#pragma once
#include <stddef.h>

/** With the caller's own. */
void useThreads(int count);
int threadCount();

void runTasks(int count, void (*run)(const void* work, int task), const void* work);

/** Threads take the tasks as they come free, so one that is held up by another program delays little. */
template <class Work>
void inParallel(int tasks, const Work& work) {
  runTasks(
      tasks, [](const void* own, int task) { (*(const Work*)own)(task); }, &work);
}

/** Memory that is kept from call to call. Its content is lost when it grows. */
class Scratch {
 public:
  void* take(size_t bytes);

 private:
  void* data = nullptr;
  size_t size = 0;
};

/** The calling thread's own. */
void* threadScratch(size_t bytes);
