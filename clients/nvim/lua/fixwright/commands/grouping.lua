-- Puts findings in the order of a quickfix list: by phase, or by rule with a heading for each rule.

---A row that says what a rule is, and stands for the findings below it.
---@class fixwright.Heading
---@field id string It differs from every finding's id.
---@field heading string
---@field findings fixwright.Finding[]

---@alias fixwright.Row fixwright.Finding|fixwright.Heading

local M = {}

local severity_ranks = { critical = 1, high = 2, medium = 3, low = 4, info = 5 }

---Orders findings by file and line. The server's own order changes whenever one file is scanned again.
---@param left fixwright.Finding
---@param right fixwright.Finding
---@return boolean
local function is_earlier(left, right)
  if left.path ~= right.path then
    return left.path < right.path
  end
  local a, b = left.range.start.line, right.range.start.line
  return a < b or a == b and left.id < right.id
end

---@generic K
---@param findings fixwright.Finding[]
---@param key_of fun(finding: fixwright.Finding): K
---@return table<K, fixwright.Finding[]>
local function sorted_groups(findings, key_of)
  local groups = {}
  for _, finding in ipairs(findings) do
    local key = key_of(finding)
    groups[key] = groups[key] or {}
    table.insert(groups[key], finding)
  end
  for _, group in pairs(groups) do
    table.sort(group, is_earlier)
  end
  return groups
end

---Says what a rule is about, by the commonest title of its findings. If the titles differ, the names that they quote
---are left out first.
---@param findings fixwright.Finding[]
---@return string
local function rule_summary(findings)
  local first = findings[1].title
  local counts, commonest, all_equal = {}, nil, true
  for _, finding in ipairs(findings) do
    local general = finding.title:gsub('`[^`]*`', '…'):gsub('"[^"]*"', '…'):gsub("%f[%w']'[^']*'", '…')
    counts[general] = (counts[general] or 0) + 1
    if not commonest or counts[general] > counts[commonest] then
      commonest = general
    end
    all_equal = all_equal and finding.title == first
  end
  return all_equal and first or commonest
end

---@param findings fixwright.Finding[] The findings of one rule.
---@return fixwright.Heading
local function heading_of(findings)
  local rule, tool = findings[1].rule, findings[1].tool
  local about = rule == '' and 'No rule' or ('%s: %s'):format(rule, rule_summary(findings))
  local text = ('%s (%s, %d finding%s)'):format(about, tool, #findings, #findings == 1 and '' or 's')
  return { id = ('rule %s %s'):format(rule, tool), heading = text, findings = findings }
end

---Unplanned findings come last.
---@param findings fixwright.Finding[]
---@return fixwright.Row[]
function M.phase(findings)
  local phases = sorted_groups(findings, function(finding)
    return finding.phase > 0 and finding.phase or math.huge
  end)
  local rows = {}
  for _, group in vim.spairs(phases) do
    vim.list_extend(rows, group)
  end
  return rows
end

---@param findings fixwright.Finding[]
---@return integer
local function gravest_of(findings)
  return vim.iter(findings):fold(severity_ranks.info, function(gravest, finding)
    return math.min(gravest, severity_ranks[finding.severity])
  end)
end

---The rules with the gravest findings come first.
---@param findings fixwright.Finding[]
---@return fixwright.Row[]
function M.rule(findings)
  local rules = sorted_groups(findings, function(finding)
    return finding.rule .. ' ' .. finding.tool
  end)
  local ranked = {}
  for key, group in pairs(rules) do
    ranked[gravest_of(group) .. key] = group
  end
  local rows = {}
  for _, group in vim.spairs(ranked) do
    table.insert(rows, heading_of(group))
    vim.list_extend(rows, group)
  end
  return rows
end

return M
