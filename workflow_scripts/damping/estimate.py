"""Apply one method to the test records. All but the likelihood are given the true frequencies."""

from vibscan.identification.efdd import efdd
from vibscan.identification.era import era_next
from vibscan.identification.identifier import identify_record
from vibscan.identification.learned.model import WITH_BAND, read_model
from vibscan.reporting.tables import write_table
from vibscan.study.damping_records import records
from vibscan.study.damping_settings import Records
from vibscan.study.damping_testing import Method, estimates, paired
from vibscan.study.jobs import running

UNTRAINED: dict[str, Method] = {
    "likelihood": lambda record, hertz: paired(identify_record(record).modes, hertz),
    "efdd": lambda record, hertz: efdd(record.values, record.rate, hertz),
    "era-next": lambda record, hertz: era_next(record.values, record.rate, hertz),
}


def learned(path: str, band_head: bool) -> Method:
    model = read_model(path)
    return lambda record, hertz: model.modes(record.values, record.rate, hertz, band_head)


with running(globals()["snakemake"]) as job:
    given, name, excitation = job.params.settings, job.wildcards.method, job.wildcards.excitation
    method = UNTRAINED.get(name) or learned(job.input[0], name == WITH_BAND)
    table = estimates(
        method, records(Records(**given["records"]), excitation, "test", given["seed"])
    )
    write_table(job.output[0], table.assign(excitation=excitation, method=name))
