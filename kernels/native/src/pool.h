// The threads that share a kernel's work. Only one thread may start work.
#pragma once
#include <stddef.h>

/** `count` includes the calling thread. */
void useThreads(int count);
int threadCount();
/** Returns how many tasks a kernel should make, so that the threads end together. */
int taskCount();

void runTasks(int count, void (*run)(const void* work, int task), const void* work);

/** Threads take the tasks as they come free, so one that is held up by another program delays little. */
template <class Work>
void inParallel(int tasks, const Work& work) {
  runTasks(tasks, [](const void* erased, int task) { (*(const Work*)erased)(task); }, &work);
}

/** Memory that is kept from call to call. Its content is lost when it grows. */
class Scratch {
 public:
  void* take(size_t bytes);

 private:
  void* allocation = nullptr;
  size_t size = 0;
};

/** Returns scratch memory that belongs to the calling thread. */
void* threadScratch(size_t bytes);
