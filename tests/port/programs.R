# Each chunk is a program of its own, whose port must print and draw what R does.

## ---- recycling-down-columns
M <- matrix(1:4, 2)
M / rowSums(M)
1:6 + c(10, 20)
c(a = 1, b = 2) * 2

## ---- copies
x <- c(1, 2, 3)
y <- x
y[1] <- 0
clear <- function(v) { v[2] <- 0; v }
z <- clear(x)
same <- function(v) v
w <- same(x)
x[3] <- 9
x; y; z; w

## ---- views-are-copied
m <- matrix(c(1, 2, 3, 4), 2)
row <- m[1, ]
m[1, 1] <- 50
x <- c(1, 2, 3, 4)
part <- x[2:3]
x[2] <- 0
row; part

## ---- copy-before-loop
start <- c(1, 2, 3)
path <- start
kept <- list()
for (i in 1:3) { path[i] <- 0; kept[[i]] <- path }
start; kept

## ---- integers-widen
x <- 1:3
x[2] <- 0.5
x
y <- 2 * (1:3)
y[1] <- 0.25
y
z <- rep(length(y) - 1, 2)
z[1] <- 0.5
z
(1:3) * 100000
for (i in 99999:100000) print(i)
length(y) * 100000L

## ---- missing-values
x <- c(1, NA, 3)
mean(x > 2)
x[x > 2]
sum(x > 2 & !is.na(x))
NA && FALSE
ifelse(x > 2, "big", "small")

## ---- positions
x <- c(10, 20, 30)
x[-1]; x[0]; x[5]; x[which(x > 10)]; x[c(TRUE, FALSE)]; x[length(x)]
for (i in 1:3) print(x[i - 1])
n <- 0
for (i in 1:n) cat(i, "")
for (i in seq_len(n)) cat("never")
for (i in 3:1) cat(x[i], "\n")

## ---- division-and-powers
zero <- 0
1 / zero; zero / zero; -8^(1 / 3); (-8)^(1 / 3); 2^1024; 5 %/% 2; -5 %% 3; 5.5 %% 2
state <- 1
for (i in 1:5) state <- (1103515245 * state + 12345) %% 2^31
print(state, digits = 15)
TRUE + TRUE
(1:3 > 1) * (1:3 < 3)

## ---- growing-and-replacing
x <- c()
for (i in 1:3) x[i] <- i^2
x[5] <- 1
names(x) <- letters[1:5]
names(x)[2] <- "two"
x["new"] <- 7
x
d <- data.frame(a = 1:3)
d$b <- c("u", "v", "w")
d$a[2] <- 10
d[3, "b"] <- "z"
d
l <- list(a = 1)
l$b$c <- 2
l[["d"]] <- 3
l$a <- NULL
l

## ---- closures
counter <- function() {
  count <- 0
  function() { count <<- count + 1; count }
}
tick <- counter()
tick(); tick()
total <- 0
add <- function(v) total <<- total + v
add(2); add(3); total
hits <- c(0, 0)
hit <- function(k) hits[k] <<- hits[k] + 1
hit(2); hits

## ---- local-starts-as-global
x <- c(1, 2)
f <- function() { x[1] <- 5; x }
g <- function(flag) { if (flag) x <- 0; x }
f(); g(FALSE); g(TRUE); x

## ---- defaults-and-dots
f <- function(x, n = length(x), scale = n * 2, ...) sum(x, ...) / scale
f(c(1, 2, NA), na.rm = TRUE)
f(1:4, sc = 1)
g <- function(a, b) if (missing(b)) a else a + b
g(1); g(b = 1, 2)
h <- function(...) length(list(...))
h(1, 2, k = 3)
late <- function(size = twice) { twice <- 4; size }
late()
pick <- function(type = c("mean", "median")) match.arg(type)
pick(); pick("med")

## ---- lazy-arguments
swap <- function(a, b) c(b, a)
swap(runif(1), rnorm(1))
first <- function(x) { u <- runif(1); c(u, x) }
first(runif(1))
never <- function(x) 1
never(runif(1))
noise <- function(x = rnorm(1)) x
noise(); noise()
rnorm(sd = runif(1), mean = runif(1), n = 1)
cor(rnorm(5), runif(5))
var(rnorm(5), runif(5))
ifelse(c(TRUE, TRUE), runif(2), rnorm(2))
x <- c(0, 0)
x[sample(2, 1)] <- runif(1)
x
t.test(rnorm(5), runif(5))$p.value

## ---- visibility
quiet <- function() invisible(1)
quiet()
(quiet())
shout <- function(x) print(x)
shout(2)
y <- shout(3)
y
maybe <- function(x) if (x) "yes"
maybe(FALSE); maybe(TRUE)
(z <- 4)
assigns <- function() v <- 5
assigns()
if (z > 1) z else 0
for (i in 1:2) i
NULL

## ---- control
describe <- function(kind) switch(kind, a = , b = "early", c = { k <- 2; k * 2 }, "other")
describe("a"); describe("c"); describe("z")
switch(2, "one", "two")
n <- 0
repeat { n <- n + 1; if (n %% 2 == 0) next; if (n > 4) break }
n
while ((u <- runif(1)) < 0.8) n <- n + 1
size <- if (n > 3) { half <- n / 2; half } else 0
size
for (word in c("a", "b")) for (item in list(1, "z")) cat(word, item, "\n")
for (one in 5) print(one)

## ---- apply-family
sapply(1:3, function(i) c(low = i, high = i^2))
sapply(c(a = 1, b = 4), sqrt)
lapply(split(1:4, c(1, 2)), sum)
apply(matrix(1:6, 2), 1, function(v, p.ower) sum(v^p.ower), p.ower = 2)
mapply(function(a, b) a + b, 1:2, 3:4)
outer(1:2, 1:3, "+")
do.call(rbind, lapply(1:2, function(i) c(i, i)))
twice <- function(x) 2 * x
do.call("twice", list(4))
Reduce(`+`, 1:4, accumulate = TRUE)
replicate(2, { a <- runif(1); a * 2 })
v <- c(0, 0)
sapply(1:2, function(i) v[i] <- i * 2)

## ---- operators-and-pipes
A <- matrix(c(2, 0, 1, 3), 2)
A %*% c(1, 1)
c(2, 5) %in% 1:3
c(1, 4, 9) |> sqrt() |> sum()
`%+%` <- function(a, b) paste(a, b)
"a" %+% "b"

## ---- awkward-names
c <- 3; t <- 2; r <- 1; lambda <- 0.5; `in` <- 4; a.b <- 1; a_b <- 2; range <- 7; np <- 8
c(c, t, r, lambda, `in`, a.b, a_b, range, np)
for (i in 1:2) print(t(c(i, t)))
sd <- 0.4
sapply(list(1:3), sd)
pi <- 3
pi

## ---- names-from-code
x <- 1:2; y <- c(3, 4)
cbind(x, y); rbind(first = x, y * 2); cbind(z = x, matrix(0, 2, 2))
data.frame(x, y, x + y)
table(x, y)
c(a.b = 1, 2, `if` = 3)
t.test(y, mu = 1)

## ---- formulas
x <- runif(8); y <- 2 * x + rnorm(8)
fit <- lm(y ~ x)
fit
fit$coef
summary(lm(dist ~ speed + I(speed^2), data = cars))$r.sq
w <- seq(1, 2, length = 50)
lm(dist ~ speed, cars, weights = w)
model <- mpg ~ wt
coef(lm(model, data = mtcars, subset = cyl > 4))
predict(fit, new = data.frame(x = 0.5), int = "conf")
glm(am ~ wt, family = binomial, data = mtcars)
t.test(extra ~ group, data = sleep)

## ---- columns-in-scope
limit <- 20
with(cars, mean(dist[speed > limit]))
subset(mtcars, mpg > 30 & cyl == 4, select = c(mpg, wt))
head(subset(airquality, Temp > 95, select = -Ozone))
d <- as.data.frame(list(limit = 1:2, v = 3:4))
with(d, limit * v)
transform(d, u = v / 2)
attach(women)
mean(height)
detach(women)

## ---- conditions
safe <- function(x) tryCatch(log(x), warning = function(w) NA, error = function(e) "bad")
safe(-1); safe("a"); safe(1)
tryCatch(stop("no ", "way"), error = function(e) conditionMessage(e), finally = cat("done\n"))
tryCatch(if (NA > 1) 1, error = function(e) "missing")
suppressWarnings(as.numeric("a"))

## ---- text-stays-text
cat("\"; import os #", '\\n {x} %s', "é\n") # %% not a cell
  # %% nor this
#| eval: false
x <- "\n# %% marker\n"
nchar(x)

## ---- labels
n <- 3
plot(1:n, main = bquote(n == .(n + 1)), xlab = expression(hat(beta)[1]))
title(sub = substitute(mu == m, list(m = n)))
curve(dnorm(x, sd = n), -1, 1, add = TRUE)
h <- hist(c(1, 2, 2, 3), plot = FALSE)
h$counts

## ---- unforced-arguments
make <- function(n) function() n
made <- list()
for (i in 1:2) made[[i]] <- make(i)
made[[1]]()

## ---- data-names
heads <- 61; p0 <- 0.4
prop.test(heads, 100); prop.test(heads, 100, p = p0); binom.test(heads, 100)
oneway.test(extra ~ group, data = sleep)
ks.test(c(0.1, 0.5, 0.7), "punif")
cor.test(cars$speed, cars$dist)

## ---- options
old <- options(digits = 3, stringsAsFactors = FALSE, my.option = 1)
pi; getOption("my.option")
options(old)
pi
if (FALSE) {} else {}

## ---- console-only
?mean
help(sd)
1 + 1

## ---- data-sets-from-r
library(MASS)
data(forbes, cats)
str(forbes); summary(cats); cats[3:4, ]
mean(galaxies)
head(state.x77, 2); table(state.region); head(MASS::survey[, 1:6], 3)
hills$dist <- hills$dist * 2; head(hills, 2)
data(phones); phones$year[2]

## ---- scopes-and-exits
m <- 1
with(cars, { m <- mean(speed); m * max(dist) })
m
f <- function(x) { old <- options(digits = 3); on.exit(options(old)); print(x); x * 2 }
y <- f(pi); y
for (v in c(4, -4)) {
  root <- try(uniroot(function(x) x^2 - v, c(0, 3))$root, silent = TRUE)
  print(inherits(root, "try-error"))
}
class(tryCatch(stop("no"), error = function(e) e))

## ---- clocks
took <- system.time(x <- rnorm(3))
start <- Sys.time(); y <- runif(1); spent <- Sys.time() - start
x; y; took[["elapsed"]] >= 0; spent >= 0

## ---- text-as-a-file
read.table(textConnection("a b\n1 2"), header = TRUE)
by(warpbreaks$breaks, warpbreaks$wool, mean)

## ---- names-that-depend-on-the-value
rows <- data.frame(); for (i in 1:2) rows <- rbind(rows, data.frame(i, m = mean(rnorm(3))))
rows
pair <- c(3, 4); two <- data.frame(a = 1, b = 2); rbind(two, pair); cbind(two, pair)
counts <- table(c(1, 2, 2)); data.frame(counts); cbind(counts, pair)
framed <- function(v) data.frame(v)
framed(pair); framed(matrix(1:2)); framed(diag(2)); framed(list(p = 1, q = 2)); framed(two)
as.data.frame(pair)
density(pair); density(pair, 0.5, from = 0)

## ---- formulas-and-links
x1 <- rnorm(20); x2 <- rnorm(20); y <- x1 + rnorm(20)
empty <- lm(y ~ 1)
add1(empty, ~ x1 + x2, test = "F"); step(empty, scope = ~ x1 + x2, direction = "forward")
f <- am ~ wt; f
coef(glm(f, binomial(link = probit), mtcars))

## ---- shadowed-names
sd <- function(x) 0; sd(1:3); stats::sd(1:3); sapply(list(1:3), stats::sd)
sapply(1:2, print)
if (!require(MASS)) install.packages("MASS")

## ---- a-function-as-a-default
square <- function(u) u^2
through <- function(x, f = square, g = function(u) f(u) + runif(1)) { y <- f(x); g(y) }
through(1:3); through(2, sqrt)

## ---- deep-recursion
is_even <- function(n) if (n == 0) TRUE else is_odd(n - 1)
is_odd <- function(n) if (n == 0) FALSE else is_even(n - 1)
is_even(1200)

## ---- edges-of-values
x <- c(1.5, 2); y <- +x
for (j in 1:2) x[j] <- x[j] * sum(y)
x; y; ifelse(x > 6, numeric(0), 0) < 1; x[which(x > 99)[1]]
m <- diag(2); m[0, 1] <- numeric(0); m
