// A run makes millions of small objects at once, and page faults were a third of its time. jemalloc reads this.
extern "C" {
const char* malloc_conf = "thp:always,metadata_thp:auto,narenas:1,oversize_threshold:0";
}
