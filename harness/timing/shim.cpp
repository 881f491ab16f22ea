#include "harness/timing/shim.h"

#include <benchmark/benchmark.h>

#include <cstring>
#include <exception>
#include <sstream>
#include <unistd.h>
#include <vector>

namespace
{

class Collector : public benchmark::BenchmarkReporter
{
  public:
    explicit Collector(bool wants_json) : wants_json(wants_json)
    {
        json_reporter.SetOutputStream(&json);
    }

    bool ReportContext(const Context &) override
    {
        return true;
    }

    void ReportRuns(const std::vector<Run> &reported) override
    {
        std::vector<Run> runs = reported;

        for (Run &run : runs) {
            if (run.run_type == Run::RT_Iteration)
                seconds.push_back(run.real_accumulated_time);
            // compare.py matches by name, and these suffixes would differ with the number of repetitions.
            run.run_name.iterations.clear();
            run.run_name.repetitions.clear();
            run.run_name.time_type.clear();
        }
        if (wants_json)
            json_reporter.ReportRuns(runs);
    }

    std::vector<double> seconds;
    std::ostringstream json;

  private:
    bool wants_json;
    benchmark::JSONReporter json_reporter;
};

bool run(const shim_job &job, double *seconds)
{
    Collector collector(job.take_json != nullptr);
    bool failed = false;

    // Skipping only some repetitions makes the library abort, so those after a failure report a time that is dropped.
    auto *registered = benchmark::RegisterBenchmark(job.name, [&](benchmark::State &state) {
        while (state.KeepRunning()) {
            const double elapsed = failed ? -1 : job.repeat(job.context);

            failed = elapsed < 0;
            state.SetIterationTime(failed ? 1 : elapsed);
        }
    });
    registered->UseManualTime()->Iterations(1)->Repetitions(job.repetitions)->Unit(benchmark::kNanosecond);
    benchmark::RunSpecifiedBenchmarks(&collector, "all");
    benchmark::ClearRegisteredBenchmarks();

    if (failed || collector.seconds.size() != static_cast<size_t>(job.repetitions))
        return false;
    std::copy(collector.seconds.begin(), collector.seconds.end(), seconds);
    if (job.take_json)
        job.take_json(job.context, collector.json.str().c_str());
    return true;
}

} // namespace

const char *shim_foreign_setting(void)
{
    for (char **setting = environ; *setting; setting++)
        if (std::strncmp(*setting, "BENCHMARK_", std::strlen("BENCHMARK_")) == 0 && std::strchr(*setting, '='))
            return *setting;
    return nullptr;
}

bool shim_time(const shim_job *job, double *seconds)
{
    try {
        return run(*job, seconds);
    } catch (const std::exception &) {
        return false;
    }
}
