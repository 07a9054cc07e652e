/* Sequentially consistent operations on one integer, and a pause for threads that wait on it. */
#ifndef PF_ATOMIC_H
#define PF_ATOMIC_H

#ifdef _MSC_VER
#include <intrin.h>
static __inline long pf_atomic_add(long *at, long by) { return _InterlockedExchangeAdd(at, by); }
static __inline long pf_atomic_swap(long *at, long to) { return _InterlockedExchange(at, to); }
static __inline long pf_atomic_load(long *at) { return _InterlockedOr(at, 0); }
static __inline void pf_atomic_store(long *at, long to) { _InterlockedExchange(at, to); }
#else
static inline long pf_atomic_add(long *at, long by) { return __atomic_fetch_add(at, by, __ATOMIC_SEQ_CST); }
static inline long pf_atomic_swap(long *at, long to) { return __atomic_exchange_n(at, to, __ATOMIC_SEQ_CST); }
static inline long pf_atomic_load(long *at) { return __atomic_load_n(at, __ATOMIC_SEQ_CST); }
static inline void pf_atomic_store(long *at, long to) { __atomic_store_n(at, to, __ATOMIC_RELEASE); }
#endif

#ifdef _WIN32
__declspec(dllimport) void __stdcall Sleep(unsigned long milliseconds);
static __inline void pf_pause(void) { Sleep(0); }
#else
#include <time.h>
static inline void pf_pause(void) { struct timespec brief = {0, 20000}; nanosleep(&brief, 0); }
#endif
#endif
