# %% [markdown]
# # Voice onset times in Albanian
#
# The twin of the shared lecture `vot.Rmd`. It runs in that document's folder, beside the data.

# %% data
import rtwin as r

alb_vot = r.as_tibble(r.read_csv("alb_vot.csv"))
alb_vot["vot"] = 1000 * (alb_vot["voi_onset"] - alb_vot["release"])
alb_vot_vl = r.subset(alb_vot, alb_vot["label"].isin(["p", "t", "k"]) & (alb_vot["vot"] < 20))

# %% table
r.print(alb_vot_vl)

# %% simulate
r.set_seed(9899)
vot_l = [r.rnorm(24, 12, 3) for _ in range(10)]
r.print(vot_l)

# %% moments
for title, statistic in (("Mean", r.mean), ("SD", r.sd)):
    r.cat(f"{title}:\n", r.round(r.sapply(vot_l, statistic), 1), "\n")

# %% model
vot_bm = r.brm("vot ~ 1", family=r.gaussian(), data=alb_vot_vl)

# %% summary
r.print(r.summary(vot_bm))
