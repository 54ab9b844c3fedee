# Each chunk uses the library as a course would. Its port must print and draw what R does.

## ---- periods
x <- ts(round(rnorm(30), 2), start = c(1990, 3), frequency = 12)
x; start(x); end(x); frequency(x); deltat(x); tsp(x); cycle(x); time(x)
window(x, 1991, c(1991, 6)); diff(x); diff(x, 12); lag(x, -2); is.ts(x); is.ts(1:3)
as.ts(1:4)

## ---- series-arithmetic
x <- ts(1:10, start = 2000, frequency = 4)
x * 2; x + lag(x, 1); log(x); x[2:3]; mean(x); summary(x); length(x); class(x); str(x)
cbind(a = x, b = lag(x, -1)); aggregate(x, FUN = sum); as.numeric(x); head(x); cumsum(x)
rev(x)

## ---- series-layouts
ts(matrix(1:6, 3), start = 1990); ts(c(1.5, 2, 3), frequency = 7); ts(5:1, end = 2020)

## ---- classic-series
AirPassengers; Nile; summary(lynx); str(co2); window(nottem, 1938); mean(LakeHuron)

## ---- decomposition
d <- decompose(AirPassengers, "multiplicative")
round(d$figure, 4); window(round(d$trend, 2), end = c(1950, 12)); plot(d)

## ---- filters
filter(1:8, rep(1 / 3, 3)); filter(1:8, c(0.5, 0.5), sides = 1)
filter(1:5, 0.5, "recursive", init = 2)
filter(1:6, c(1, 2, 3), circular = TRUE)

## ---- simulated-series
arima.sim(list(ar = 0.7), 8); arima.sim(list(ar = c(0.5, -0.3), ma = 0.4), n = 6, sd = 2)
arima.sim(list(order = c(1, 1, 0), ar = 0.7), 5); arima.sim(list(ma = c(0.4, 0.2)), 5)

## ---- autocorrelation
x <- arima.sim(list(ar = 0.7), 100)
acf(x, 5, plot = FALSE); pacf(x, 4, plot = FALSE); Box.test(x)
Box.test(diff(x), 10, "Ljung-Box", 1)
acf(AirPassengers, 4, plot = FALSE); coef(lm(Nile ~ time(Nile)))

## ---- complex-numbers
complex(real = 1:2, imaginary = c(-1, 0.5)); z <- complex(modulus = 2, argument = pi / 3)
Conj(z); Arg(z); Mod(z); polyroot(c(6, -5, 1)) |> round(8); round(polyroot(c(1, 0, 1)), 8)
fft(1:4); fft(fft(1:5), inverse = TRUE) |> Re()

## ---- bessel
besselI(c(0.5, 2), 1); besselK(3, 0.5, TRUE); besselJ(0:3, 2); besselY(1:2, 0)

## ---- dput
dput(c(1.5, NA, 3)); dput(1:10); dput(c(a = "x", b = NA)); dput(factor(c("u", "v", "u")))
dput(data.frame(a = 1:2, b = c(0.5, 2))); dput(list(a = 1, b = list(TRUE, NULL)))
dput(matrix(1:4, 2)); deparse(c(1, 2))

## ---- dates
d <- as.Date(c("2020-01-31", "2020-03-01"))
d[2] - d[1]; diff(d); difftime(d[2], d[1], units = "weeks"); as.numeric(d[2] - d[1]); d + 30
seq(d[1], by = "month", length.out = 3); seq(d[1], d[2], by = "2 weeks"); d - d[1]
mean(d - d[1]); max(d - d[1])

## ---- strings
abbreviate(state.name[1:8], 4)
strwrap("The law of large numbers. It says that means settle down as samples grow.", 20, indent = 2)
casefold("Ab", upper = TRUE); dirname("a/b/c.txt"); getElement(list(a = 1), "a"); x <- 1:3
is.na(x) <- 2; x

## ---- products
1:2 %o% 1:3; diag(2) %x% matrix(1:4, 2)
round(MASS::ginv(matrix(c(1, 2, 2, 4, 1, 1), 2)), 6)
max.col(matrix(c(1, 1, 3, 1, 2, 3), 3)); max.col(matrix(c(1, 1, 3, 1, 2, 3), 3), "last")

## ---- row-sums
rowsum(mtcars$mpg, mtcars$cyl); rowsum(iris[1:2], iris$Species); head(data.matrix(iris), 2)

## ---- flat-tables
ftable(Titanic); ftable(table(mtcars$cyl, mtcars$am, mtcars$vs))
ftable(Titanic, row.vars = 1:2); ftable(Survived ~ Sex + Class, Titanic)

## ---- stratified-tables
mantelhaen.test(UCBAdmissions); mantelhaen.test(UCBAdmissions, exact = TRUE)
mantelhaen.test(HairEyeColor)

## ---- power
power.prop.test(p1 = 0.5, p2 = 0.75, power = 0.9)
power.prop.test(n = 50, p1 = 0.5, p2 = 0.75)

## ---- influence
fit <- lm(mpg ~ wt + hp, mtcars[1:12, ])
influence.measures(fit); summary(influence.measures(fit)); covratio(fit); MASS::stdres(fit)
MASS::studres(fit); influence(fit)$sigma

## ---- fitted-distributions
library(MASS)
x <- rgamma(50, 3, 2)
fitdistr(x, "normal"); fitdistr(x, "exponential"); fitdistr(x, "lognormal")
fitdistr(rpois(30, 3), "Poisson")
round(fitdistr(x, "gamma")$estimate, 3); round(fitdistr(x, "weibull")$sd, 3)
logLik(fitdistr(x, "normal"))

## ---- box-cox
b <- MASS::boxcox(lm(dist ~ speed, cars), plotit = FALSE); b$x[which.max(b$y)]
b <- MASS::boxcox(dist ~ speed, data = cars); b$x[which.max(b$y)]; MASS::truehist(cars$dist)

## ---- spline-bases
library(splines)
coef(lm(dist ~ bs(speed, df = 5), cars)); fit <- lm(dist ~ ns(speed, 3), cars); coef(fit)
predict(fit, data.frame(speed = c(2, 10, 30)))

## ---- princomp
p <- princomp(USArrests, cor = TRUE); p; summary(p); loadings(p); head(p$scores, 2)
p$loadings[, 1]

## ---- covariances
cov.wt(cars, wt = (1:50) / sum(1:50), cor = TRUE)$cor; rWishart(2, 4, diag(2))

## ---- interpolation
spline(1:4, c(1, 4, 9, 16), n = 5); f <- splinefun(1:5, c(1, 3, 2, 5, 4), "natural")
f(c(0, 2.5, 7)); f(2.5, deriv = 1)
s <- stepfun(1:2, c(0, 5, 3)); s(c(0, 1, 1.5, 2)); knots(s); s; plot(s)

## ---- kernel-estimates
ksmooth(cars$speed, cars$dist, "normal", 2, n.points = 5)
k <- MASS::kde2d(cars$speed, cars$dist, n = 3); k

## ---- matrix-of-lists
s <- sapply(1:2, function(i) list(a = i, b = letters[i], v = c(1.5, i))); s; s["a", ]
s[["b", 2]]; dim(s); unlist(s["a", ])
s[, 1]; s[1:2, ]; t(s); rownames(s); colnames(s) <- c("p", "q"); s; s[2]; class(s)
is.matrix(s); is.list(s); length(s); lengths(s); nrow(s)
s["a", "p"] <- 5; s[["b", "q"]] <- 1:3; s; s[[1]] <- "z"; s; s[4] <- list(NULL); s
unname(s); list(s)

## ---- replicated-tests
r <- replicate(3, t.test(rnorm(5))); unlist(r["p.value", ]); as.numeric(r[3, ])
mean(r["p.value", ] < 0.5); r

## ---- bound-lists
do.call(rbind, list(list(a = 1, b = "x"), list(a = 2.5, b = "y"))); cbind(list(1, "a"), 1:2)
matrix(list(1, "a", TRUE, NULL), 2); rbind(list(1, 2), matrix(1:4, 2))

## ---- lists-by-row
m <- sapply(1:3, function(i) list(a = i, b = i / 3))
apply(m, 1, function(z) mean(unlist(z))); head(t(m), 2); is.na(m); m > 0.5; as.list(m)
format(m[1]); dput(m); str(m)

## ---- lists-of-frames
sapply(iris[1:2], function(x) data.frame(m = mean(x), s = sd(x)))
mapply(function(a, b) list(a, b), 1:2, 3:4)

## ---- empty-matrix-of-lists
m <- matrix(list(), 2, 2); m[[1, 2]] <- 1:3; m

## ---- odd-calls
rle(c(1, 1, 2)); sapply(1:3, "-"); tryCatch(stop("no"), error = function(e) e$message)
list(numeric(0)) > 0

## ---- differences-of-dates
d <- as.Date(c("2020-01-31", "2020-03-01", "2020-03-05")); e <- d - d[1]; max(e); range(e)
sum(e); median(e); e > 30; abs(e); round(e / 7); sort(e); rev(e); c(e, e)

## ---- picked-rows
cars[1:2, ]; rownames(as.matrix(head(cars, 2))); summary(ecdf(cars$dist))

## ---- roots-of-unity
z <- exp(2i * pi * 0:4 / 5); z; sqrt(-4 + 0i); log(1i); sin(1 + 1i); cos(z[2])

## ---- written-over
s <- c("abcdef", "xy", NA); substr(s, 2, 4) <- c("Q", "RSTUV"); s
substr(s, 5, 3) <- "-"; s
